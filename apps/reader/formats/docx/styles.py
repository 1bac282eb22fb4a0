"""Looks a property up through a style and those it is based on."""

import functools

from apps.reader.formats.docx.package import Element, W, value


class Styles:
    """A Word file's named styles."""

    def __init__(self, root: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self.value = functools.cache(self._value)

    def _value(self, name: str | None, *path: str) -> str | None:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            if (found := value(self._styles[name], *path)) is not None:
                return found
            name = value(self._styles[name], "basedOn")
        return None

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        own = value(paragraph, "pPr", *path)
        return self.value(value(paragraph, "pPr", "pStyle"), "pPr", *path) if own is None else own
