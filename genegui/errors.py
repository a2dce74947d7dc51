"""The two exceptions that are part of normal use."""


class InputError(Exception):
    """A problem that the user can mend. The message names the file, the place and the mend."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
