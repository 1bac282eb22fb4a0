"""Remakes the manual's pictures from a new site and the shipped example: `python -m tests.pictures`."""

import io
import tempfile
from pathlib import Path

import pymupdf
from PIL import Image

from rig.processes import Site
from tests.browser import browsing
from tests.needs import ROOT

# As on a new machine, whatever this shell has set. No run is started.
UNSET = [
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
    "DATABASE_URL",
    "REDIS_URL",
    "PLENUM_STORAGE",
    "PLENUM_URL",
]


def save(name, png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture = picture.quantize(128, Image.Quantize.FASTOCTREE)
    picture.save(ROOT / "docs" / "pictures" / f"{name}.png", optimize=True)


def photograph(page, name, first, last):
    """The page's full width, from the top of one element to the foot of another."""
    page.wait_for_load_state("networkidle")
    top = first.bounding_box()["y"] - 10
    foot = last.bounding_box()
    height = foot["y"] + foot["height"] + 10 - top
    clip = {"x": 0, "y": top, "width": page.viewport_size["width"], "height": height}
    save(name, page.screenshot(clip=clip))


def take_pictures(page):
    page.set_viewport_size({"width": 1000, "height": 2600})  # so tall that nothing scrolls
    title = page.locator("main h1")
    workspace = page.url

    page.get_by_role("button", name="Open a finished example").click()
    memo = page.request.get(page.get_by_role("link", name="Download the PDF").get_attribute("href"))
    with pymupdf.open(stream=memo.body()) as document:
        save("memo", document[0].get_pixmap(dpi=110).tobytes())

    page.get_by_role("button", name="Review on the desk").click()
    page.get_by_role("link", name="Amendment 1").click()
    photograph(page, "amendment", title, page.locator(".evidence table").first)

    page.get_by_role("link", name="Section 1(b), page 1, line 5").click()
    photograph(page, "section", title, page.locator(".leaf"))

    page.locator(".back a").click()
    page.get_by_label("What does the chair want?").fill("Night buses, without losing drivers")
    page.get_by_label("What must stay?").fill("No new spending")
    page.get_by_label("Whose support is needed?").fill("Shift workers")
    title.click()  # takes the focus ring off the last field
    save("start", page.locator("main aside").screenshot())

    page.goto(workspace)
    page.get_by_role("link", name="People").click()
    photograph(page, "people", title, page.locator("main aside"))

    page.goto("/admin/llm/modelprofile/")
    page.get_by_role("button", name="Toggle navigation").click()
    photograph(page, "models", title, page.locator("#result_list"))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder) / "home", **dict.fromkeys(UNSET, "")) as site,
        browsing(site) as page,
    ):
        take_pictures(page)
