"""Finds what a web page has besides its running text: the site's menus, and footnotes."""

import re
from itertools import islice

from apps.reader.formats.markup import Element, select, words_of

BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl",
    "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hr", "li", "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_SITE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog"}
_MOST_LINKS = 100  # in one menu
_NOTE_MARK = re.compile(r"[(\[]?(?:\d{1,3}|\*+)[)\]]?")


def site_furniture(root: Element) -> set[Element]:
    """Menus and banners, and all that is outside the main content where the page says what that is."""
    furniture = {each for each in root.iterfind(".//*[@role]") if each.get("role") in _SITE_ROLES}
    furniture.update(select(root, "body/footer | body/div/footer | .//header[.//nav]"))
    furniture.update(each for each in root.iter("ul", "div", "td") if _is_menu(each))
    mains = select(root, ".//main | .//*[@role='main']")
    if len(mains) == 1 and len(words_of(mains[0])) > 200:
        for element in (mains[0], *mains[0].iterancestors()):
            furniture.update(element.itersiblings(), element.itersiblings(preceding=True))
    return furniture


def _is_menu(element: Element) -> bool:
    """Whether it is only short links. A list of linked laws has their years or their numbers."""
    links = list(islice(element.iter("a"), _MOST_LINKS + 1))
    if not 3 <= len(links) <= _MOST_LINKS:
        return False
    names = [words_of(link) for link in links]
    if any(len(name) > 40 or re.search(r"\d", name) for name in names):
        return False
    return sum(map(str.isalnum, words_of(element))) == sum(map(str.isalnum, "".join(names)))


def footnotes(root: Element) -> dict[Element, Element]:
    """Each footnote's mark, with the paragraph that it points to and that points back to it."""
    links = [link for link in root.iterfind(".//a[@href]") if _NOTE_MARK.fullmatch(words_of(link))]
    targets = {each.get("id") or each.get("name"): each for each in select(root, ".//*[@id] | .//a[@name]")}
    notes = {}
    backs: set[Element] = set()
    for link in links:
        target = targets.get(link.get("href", "").partition("#")[2])
        if link in backs or target is None:
            continue
        note = next((each for each in (target, *target.iterancestors()) if each.tag in BLOCKS), target)
        back = note.find(".//a[@href]")
        if back is None or back is link or not words_of(note).startswith(words_of(back)):
            continue
        origin = targets.get(back.get("href", "").partition("#")[2])
        if origin is not None and link in (origin, origin.getnext(), *origin.iterdescendants("a")):
            notes[link] = note
            backs.add(back)
    return notes
