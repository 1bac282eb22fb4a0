"""What is wrong with a table, in words for whoever uploaded it."""

from collections.abc import Sequence

MOST_LISTED = 50


class TableError(ValueError):
    """A table cannot be used. Each problem is a sentence that says where it is."""

    def __init__(self, problems: str | Sequence[str]) -> None:
        self.problems = [problems] if isinstance(problems, str) else list(problems)
        super().__init__("\n".join(self.problems))


class Problems:
    """A file's faults, gathered so that they can all be mended at once."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._listed: list[tuple[int, str]] = []
        self._more = 0

    def add(self, row: int, problem: object) -> None:
        if len(self._listed) < MOST_LISTED:
            self._listed.append((row, str(problem).rstrip(".")))
        else:
            self._more += 1

    def raise_any(self) -> None:
        if self._listed:
            listed = [f"{self._file_name}, row {row}: {problem}." for row, problem in sorted(self._listed)]
            if self._more:
                listed.append(f"There are {self._more:,} more problems.")
            raise TableError(listed)


def unparsed(name: str, kind: str, line: int | None = None) -> TableError:
    """For a file that its parser gave up on. A parser's own words mean nothing to whoever sent the file."""
    where = f" at line {line:,}" if line else ""
    return TableError(
        f"{name} is not valid {kind}: it is damaged or cut short{where}. Download or export it again."
    )
