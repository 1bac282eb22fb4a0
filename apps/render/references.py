"""The numbers in brackets by which a document cites its sources."""


class SourceNumbers:
    """The sources that a document cites, numbered in the order they are first cited."""

    def __init__(self, address: str) -> None:
        self.address = address  # with a number after it, this opens that source
        self._numbers: dict[str, int] = {}

    @property
    def paths(self) -> list[str]:
        return list(self._numbers)

    def number(self, path: str) -> int:
        return self._numbers.setdefault(path, len(self._numbers) + 1)
