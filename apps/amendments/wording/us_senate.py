"""Amendments as the US Senate words them."""

from apps.amendments.anchors import Place
from apps.amendments.wording.us_house import UsHouse


class UsSenate(UsHouse):
    """The Senate's style, which is the House's with “On page” and “between lines”."""

    name = "us_senate"
    title = "US Senate"
    statement_heading = "Purpose"
    on_page = "On page"

    def add(self, end: Place, following: Place | None, new: str) -> str:
        if end.line and following and following.line and following.page == end.page:
            where = f"On page {end.page}, between lines {end.line} and {following.line}"
            return f"{where}, insert the following: {new}"
        return super().add(end, following, new)
