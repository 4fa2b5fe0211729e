"""Getting one address's body over an unreliable connection."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import requests
import tenacity
import urllib3

from dichotomies.errors import InputError
from dichotomies.tables.limits import check_limit

log = logging.getLogger(__name__)

_OPENML_OVERLOADED = "107"


class Patience(NamedTuple):
    attempts: int = 4
    first_wait: float = 1  # seconds, doubled after each attempt
    silence: float = 30  # seconds without a byte
    total: float = 900  # seconds for one body


class TransientError(InputError):
    """Another attempt may succeed."""

    wait = 0.0  # the seconds that the site has asked for


def retried(attempt: Callable[[], None], patience: Patience) -> None:
    def wait(state: Any) -> float:
        if (asked := state.outcome.exception().wait) > patience.total:
            raise InputError(f"{state.outcome.exception()} It asks to wait {asked:,.0f} seconds.")
        return max(asked, patience.first_wait * 2 ** (state.attempt_number - 1))

    tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TransientError),
        stop=tenacity.stop_after_attempt(patience.attempts),
        wait=wait,
        before_sleep=tenacity.before_sleep_log(log, logging.INFO),
        reraise=True,
    )(attempt)


def get(url: str, patience: Patience) -> bytes:
    """The whole body, after any redirects."""
    deadline = time.monotonic() + patience.total
    body = bytearray()
    try:
        with requests.get(url, stream=True, timeout=patience.silence) as response:
            _check_status(url, response)
            if (announced := response.headers.get("Content-Length", "")).isdecimal():
                check_limit("bytes in a file", int(announced), f"That is {url}.")
            # read1 returns what has come so far, so that a trickle cannot outlast the deadline.
            while chunk := response.raw.read1(1 << 16, decode_content=True):
                body += chunk
                check_limit("bytes in a file", len(body), f"That is {url}.")
                if time.monotonic() > deadline:
                    raise TimeoutError
    except (requests.Timeout, urllib3.exceptions.TimeoutError, TimeoutError):
        raise TransientError(f"{url}: timed out.") from None
    except requests.ConnectionError as error:
        log.info("%s", error)
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise InputError(
                f"{url}: its certificate could not be verified. If your network signs with its "
                "own authority, set REQUESTS_CA_BUNDLE to that authority's file."
            ) from None
        raise TransientError(f"{url}: no connection ({type(error).__name__}).") from None
    except urllib3.exceptions.HTTPError:
        raise TransientError(f"{url}: the answer was cut off or damaged.") from None
    except requests.RequestException as error:
        raise InputError(f"{url}: {error}") from None
    return bytes(body)


def _check_status(url: str, response: requests.Response) -> None:
    if response.ok:
        return
    status = response.status_code
    problem = f"{url}: HTTP {status} {response.reason}"
    passing = status >= 500 or status in (408, 429)
    if status == 412:  # OpenML gives the real reason in the body
        try:
            inner = response.json()["error"]
            problem += f", OpenML's code {inner['code']}: {inner['message']}"
            passing = str(inner["code"]) == _OPENML_OVERLOADED
        except (ValueError, LookupError, TypeError):
            passing = True
    if not passing:
        raise InputError(f"{problem.rstrip('.')}.")
    error = TransientError(f"{problem.rstrip('.')}.")
    with suppress(urllib3.exceptions.InvalidHeader):
        error.wait = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    raise error
