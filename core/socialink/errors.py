"""The errors that callers are expected to handle."""

OUT_OF_MEMORY = "The computer ran out of memory. Choose fewer days or a shorter meeting window."


class InputError(ValueError):
    """Bad input. The message is one plain line that names the cause and, where there is one, the fix."""


class MissingData(InputError):
    """The analysis needs a kind of table that has not been imported."""


class Cancelled(Exception):
    """The user stopped the work."""
