"""Looks a property up through an OpenDocument style and those it is based on."""

from apps.reader.formats.markup import Element, attributes


class OdtStyles:
    """A document's named and automatic styles, and its list styles."""

    def __init__(self, parts: list[Element]) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        self._found: dict[tuple[str, str], dict[str, str]] = {}
        self.lists: dict[str, Element] = {}
        self.outline: Element | None = None  # numbers the headings
        for part in parts:
            for style in part.iterfind("*/{*}style"):
                own = attributes(style)
                self._styles[own.get("family", ""), own.get("name", "")] = style
            self.lists |= {
                attributes(each).get("name", ""): each for each in part.iterfind("*/{*}list-style")
            }
            self.outline = next(part.iterfind("*/{*}outline-style"), self.outline)

    def properties(self, family: str, name: str) -> dict[str, str]:
        if (family, name) not in self._found:
            chain: list[Element] = []
            style = self._styles.get((family, name))
            while style is not None and style not in chain:
                chain.append(style)
                style = self._styles.get((family, attributes(style).get("parent-style-name", "")))
            self._found[family, name] = {
                key: value
                for style in reversed(chain)
                for element in (style, *style)
                for key, value in attributes(element).items()
            }
        return self._found[family, name]
