"""Seeds that follow from what is computed, never from when or where."""

from hashlib import blake2b


def seed_for(*identity: object) -> int:
    """A 31-bit seed that is the same for the same identity in every process."""
    digest = blake2b("\0".join(map(str, identity)).encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 1
