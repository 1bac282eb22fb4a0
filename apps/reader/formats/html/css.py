"""Works out how an element looks, from its tag, its attributes and the simple rules of the page's CSS."""

import re
from collections import defaultdict
from typing import NamedTuple

from apps.reader.formats.markup import Element
from apps.reader.layout import BOLD, INSERTED, ITALIC, RAISED, STRUCK, UNDERLINED

_TAG_STYLES = {
    "b": BOLD, "strong": BOLD, "h1": BOLD, "h2": BOLD, "h3": BOLD, "h4": BOLD, "h5": BOLD, "h6": BOLD,
    "i": ITALIC, "em": ITALIC, "u": UNDERLINED, "s": STRUCK, "strike": STRUCK, "del": STRUCK,
    "ins": INSERTED, "sup": RAISED,
}  # fmt: skip
# A saved page has lost its linked stylesheets, so the usual names of classes stand in for them.
_CLASS_STYLES = (
    (re.compile(r"(?:^|[-_])(?:del|deleted|deletion|strike\w*|stricken|struck)(?:$|[-_]|text)"), STRUCK),
    (re.compile(r"(?:^|[-_])(?:ins|inserted|insertion|added)(?:$|[-_]|text)"), INSERTED),
    (re.compile(r"(?:^|[-_])underlined?$"), UNDERLINED),
    (re.compile(r"(?:^|[-_])bold$"), BOLD),
    (re.compile(r"(?:^|[-_])italic$"), ITALIC),
    (re.compile(r"(?:^|[-_])super$"), RAISED),
)
_FOR_SCREEN_READERS = {"sr-only", "visually-hidden", "visuallyhidden"}
_TOKEN = re.compile(r"([^{}]*)([{}]|\Z)")
_COMPOUND = re.compile(r"(?:[\w-]+|\*)?(?:[.#][\w-]+)*")
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)|transparent")
_TINY = re.compile(r"(?:0*\.?0+[a-z%]*|[012](?:\.\d+)?p[xt])")


class Look(NamedTuple):
    """What an element passes on to those inside it."""

    style: int = 0
    centred: bool = False
    preformatted: bool = False
    white: bool = False
    filled: bool = False  # it stands on a colour, so white can be seen
    tiny: bool = False

    @property
    def unseen(self) -> bool:
        return self.tiny or (self.white and not self.filled)


class _Rule(NamedTuple):
    """One selector with what it declares. Rules sort in the order that they are applied."""

    specificity: tuple[int, int, int]
    order: int
    steps: list[set[str]]  # what each element must have, outermost first
    declared: dict[str, str]


class Stylesheet:
    """The rules in a page's own <style> elements that select by tag, class, id and ancestor."""

    def __init__(self, root: Element) -> None:
        self._rules: defaultdict[str, list[_Rule]] = defaultdict(list)
        self._count = 0
        for sheet in root.iter("style"):
            if sheet.get("media") != "print":
                self._read(re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet.text or "", flags=re.DOTALL))

    def _read(self, css: str) -> None:
        open_blocks: list[str] = []
        for text, brace in _TOKEN.findall(css):
            if brace == "{":
                open_blocks.append(text.rpartition(";")[2].strip())
            elif open_blocks:
                selectors = open_blocks.pop()
                if all(outer in ("@media screen", "@media all") for outer in open_blocks):
                    for selector in selectors.lower().split(","):
                        self._add(selector, _declarations(text))

    def _add(self, selector: str, declared: dict[str, str]) -> None:
        compounds = selector.replace(">", " ").split()
        if not compounds or not all(map(_COMPOUND.fullmatch, compounds)):
            return
        steps = [set(re.findall(r"[.#]?[\w-]+", compound)) for compound in compounds]
        self._count += 1
        rule = _Rule((selector.count("#"), selector.count("."), len(steps)), self._count, steps, declared)
        self._rules[min(steps[-1], default="*")].append(rule)

    def declared_for(self, element: Element) -> dict[str, str]:
        names = _names(element)
        rules = [rule for name in names for rule in self._rules.get(name, ()) if rule.steps[-1] <= names]
        declared: dict[str, str] = {}
        for rule in sorted(rules, key=lambda rule: rule[:2]):
            outer = map(_names, element.iterancestors())
            if all(any(step <= each for each in outer) for step in reversed(rule.steps[:-1])):
                declared |= rule.declared
        return declared | _declarations(element.get("style", ""))


def is_hidden(element: Element, declared: dict[str, str]) -> bool:
    return (
        declared.get("display") == "none"
        or declared.get("visibility") == "hidden"
        or declared.get("opacity") == "0"
        or "hidden" in element.attrib
        or not _FOR_SCREEN_READERS.isdisjoint(element.get("class", "").split())
    )


def look_of(element: Element, declared: dict[str, str], outer: Look) -> Look:
    style = outer.style | _TAG_STYLES.get(str(element.tag), 0)
    decoration = declared.get("text-decoration", "") + declared.get("text-decoration-line", "")
    if element.tag in ("span", "font") and not decoration:
        for name in element.get("class", "").lower().split():
            style |= sum(bit for pattern, bit in _CLASS_STYLES if pattern.search(name))
    if "line-through" in decoration:
        style |= STRUCK
    if "underline" in decoration and element.tag != "a":
        style |= UNDERLINED
    if weight := declared.get("font-weight"):
        style = style | BOLD if weight in ("bold", "bolder", "600", "700", "800", "900") else style & ~BOLD
    if slant := declared.get("font-style"):
        style = style & ~ITALIC if slant == "normal" else style | ITALIC
    if declared.get("vertical-align") == "super":
        style |= RAISED
    align = (
        "center" if element.tag == "center" else declared.get("text-align", element.get("align", "").lower())
    )
    colour = declared.get("color", element.get("color", "").lower())
    fill = (
        declared.get("background-color") or declared.get("background") or element.get("bgcolor", "").lower()
    )
    size = declared.get("font-size")
    return Look(
        style,
        centred=False if element.tag == "table" else (align == "center" if align else outer.centred),
        preformatted=outer.preformatted or element.tag == "pre" or declared.get("white-space") == "pre",
        white=bool(_WHITE.fullmatch(colour)) if colour else outer.white,
        filled=outer.filled or bool(fill and not _WHITE.fullmatch(fill)),
        tiny=bool(_TINY.fullmatch(size)) if size else outer.tiny,
    )


def _names(element: Element) -> set[str]:
    classes = (f".{name}" for name in element.get("class", "").lower().split())
    return {"*", str(element.tag), f"#{element.get('id', '').lower()}", *classes}


def _declarations(text: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in text.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}
