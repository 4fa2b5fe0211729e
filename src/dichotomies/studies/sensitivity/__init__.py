"""Other readings of the papers."""
