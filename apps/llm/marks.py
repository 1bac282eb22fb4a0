"""The marks that follow a model's words where code could not find them."""

MARK = " [quotation not found in the text]"
FIGURE_MARK = " [figure not found in the text]"


def unmarked(prose: str) -> str:
    return prose.replace(MARK, "").replace(FIGURE_MARK, "")


def told(prose: str) -> str:
    """The words as a prompt repeats them: one note replaces the marks, which could outgrow the words."""
    plain = unmarked(prose)
    return plain if plain == prose else f"{plain} (A quotation or figure here is unsupported.)"
