"""The error that every layer raises for bad input."""


class InputError(ValueError):
    """The user can mend this, so it is shown as one message, without a traceback."""


class DataWarning(UserWarning):
    """Something in the user's data is allowed, but is more often a slip than meant."""
