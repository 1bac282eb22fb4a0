"""A tagged PDF, by WeasyPrint. Importing this raises OSError where the system has no Pango."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

import weasyprint
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcherResponse

from apps.render.fonts import noting_gaps, with_faces
from apps.render.pdf import Document


class Fetcher(weasyprint.URLFetcher):  # type: ignore[misc]
    """It opens no file and no connection."""

    def __init__(self, charts: Mapping[str, Future[str]]) -> None:
        super().__init__(allowed_protocols={"data"})
        self._charts = charts

    def fetch(self, url: str, headers: Any = None) -> Any:
        if url in self._charts:
            return URLFetcherResponse(url, self._charts[url].result(), {"Content-Type": "image/svg+xml"})
        return super().fetch(url, headers)


def paged(document: Document, charts: Mapping[str, Future[str]]) -> bytes:
    def attempt(css: str) -> bytes:
        fetcher, fonts = Fetcher(charts), FontConfiguration()
        css += f"@page {{ size: {document.paper} }}"
        style = weasyprint.CSS(string=css, url_fetcher=fetcher, font_config=fonts)
        page = weasyprint.HTML(string=document.html, url_fetcher=fetcher)
        return bytes(page.write_pdf(stylesheets=[style], font_config=fonts, pdf_variant="pdf/ua-1"))

    with noting_gaps() as gaps:
        content = attempt(document.css)
    for chart in charts.values():
        chart.result()  # WeasyPrint would only log a chart that failed
    return attempt(with_faces(document.css, gaps)) if gaps else content
