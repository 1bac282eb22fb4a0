"""Fits a title into a database column."""


def shortened(title: str, most: int) -> str:
    """By code points, as a column counts them. Django's Truncator does not count combining marks."""
    return title if len(title) <= most else title[: most - 1] + "…"
