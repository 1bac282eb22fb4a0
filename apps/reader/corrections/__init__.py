"""Staff's corrections to a reading. Each takes sections and returns new ones, without opening the file."""


class CorrectionError(Exception):
    """The correction cannot be made. The message says why, in words fit to show staff."""
