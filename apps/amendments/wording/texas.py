"""Amendments as the Texas Legislature words them."""

from apps.amendments.anchors import Place
from apps.amendments.wording.us_senate import UsSenate


class Texas(UsSenate):
    """Texas's style: “On page 1, line 21, strike ... and substitute ...”."""

    name = "texas"
    title = "Texas Legislature"
    statement_heading = "Effect"
    in_its_place = "substitute"

    def strike_lines(self, first: Place, last: Place, new: str) -> str:
        if first.page != last.page:
            lines = f"line {first.line} through page {last.page}, line {last.line}"
        elif first.line != last.line:
            lines = f"lines {first.line} through {last.line}"
        else:
            lines = f"line {first.line}"
        return f"Strike page {first.page}, {lines}{self._following(new)}"
