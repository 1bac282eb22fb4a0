from apps.amendments.anchors import Locator
from apps.amendments.wording.us_house import UsHouse


class UsSenate(UsHouse):
    name, title = "us_senate", "US Senate"
    statement_heading = "Purpose"
    on_page = "On page"

    def add(self, text: Locator, stop: int, new: str) -> str:
        end = text.end_place(stop)
        following = text.place(stop) if stop < len(text.tokens) else None
        if end.line and following and following.line and following.page == end.page:
            where = f"On page {end.page}, between lines {end.line} and {following.line}"
            return f"{where}, insert the following: {new}"
        return super().add(text, stop, new)
