"""The manual points only at what exists. `python -m tests.pictures` remakes its pictures."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    tokens = MarkdownIt().parse(page.read_text())
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', page.read_text())
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("guide", ["analyst.md", "admin.md"])
def test_a_guide_names_only_buttons_and_labels_that_the_site_has(guide):
    """The guides keep bold type for words that are on the screen."""
    sources = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("apps/**/*.html"), *ROOT.glob("apps/**/*.py")]
    site = " ".join(" ".join(each.read_text() for each in sources).lower().split())
    named_by_django = {"active", "model profiles", "procedure presets", "monthly budget"}
    bold = re.findall(r"\*\*([^*]+)\*\*", (ROOT / "docs" / guide).read_text().lower())
    labels = {label for each in bold for label in each.split(" → ")}
    assert labels
    assert [label for label in labels - named_by_django if label not in site] == []
