"""Holds pages to WCAG 2.1 AA and to a phone's width. With SCREENSHOTS=FOLDER, it draws each there."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import Resolver404, resolve

# To preload, axe would copy style sheets inline, which the site's policy forbids.
WCAG = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    "resultTypes": ["violations"],
    "preload": False,
}
SIZES = {"phone": {"width": 375, "height": 800}, "desktop": {"width": 1280, "height": 900}}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
LINKS = "[...document.links].filter((each) => each.origin === location.origin).map((each) => each.href)"


def route_of(url):
    try:
        return resolve(urlsplit(url).path).view_name
    except Resolver404:
        return "missing"


class Inspector:
    def __init__(self, page):
        self.page, self.faults, self.seen, self._links, self._count = page, [], set(), {}, 0
        self._axe = Axe()

    def __call__(self, state=""):
        page, route = self.page, route_of(self.page.url)
        name = f"{route} {state}".strip()
        self.seen.add(route)
        self._count += 1
        page.wait_for_load_state()
        self._links |= {route_of(link): link for link in page.evaluate(LINKS)}
        for width, size in SIZES.items():
            page.set_viewport_size(size)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            if folder := os.environ.get("SCREENSHOTS"):
                tall = min(page.evaluate("document.documentElement.scrollHeight"), 2_400)
                path = Path(folder, width, f"{self._count:03} {name}.png")
                clip = size | {"x": 0, "y": 0, "height": tall}
                # Hiding the caret leaves a style attribute, which the site's security policy reports.
                page.screenshot(path=path, full_page=True, clip=clip, caret="initial")
            self._check(f"{name}, on a {width}")

    def follow_links(self):
        """To one page of each kind that has been linked to, and not yet seen."""
        while unseen := sorted(self._links.keys() - self.seen):
            self.seen.add(unseen[0])
            answer = self.page.request.get(link := self._links[unseen[0]])
            assert answer.ok, link
            if answer.headers["content-type"].startswith("text/html"):
                self.page.goto(link)
                self()

    def _check(self, name):
        if (wider := self.page.evaluate(OVERFLOW)) > 0:
            self.faults.append(f"{name}: {wider} pixels too wide")
        for fault in self._axe.run(self.page, options=WCAG).response["violations"]:
            self.faults.append(f"{name}: {fault['id']} in {fault['nodes'][0]['html'][:150]}")
