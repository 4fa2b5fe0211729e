"""The error that every layer raises for bad input."""


class InputError(ValueError):
    """The user can mend this, so it is shown as one message, without a traceback."""
