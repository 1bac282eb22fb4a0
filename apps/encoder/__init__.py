"""The sentence encoder, which turns a text into a vector of its meaning, on this machine and without torch.

Call `process.encode`. The other modules are slow to load, and only the encoder's own process imports them.
"""


class EncoderError(Exception):
    """A failure to find, download, load or run the embedding model. The message is shown to users."""


class StillLoadingError(EncoderError):
    """The model is being downloaded or loaded. That goes on, so a later call may succeed."""
