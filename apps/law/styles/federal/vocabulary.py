"""The set words of federal drafting, and patterns that match them."""

from apps.law.enumerators import RANKS
from apps.law.instructions import LAST

ORDINALS = {
    "first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8,
    "ninth": 9, "tenth": 10, "last": LAST, "final": LAST, "penultimate": -2, "next to last": -2,
    "next to the last": -2, "second to last": -2, "1st": 1, "2nd": 2, "2d": 2, "3rd": 3, "3d": 3, "4th": 4,
}  # fmt: skip
COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4}
MARKS = {
    "period": ".", "semicolon": ";", "semi-colon": ";", "comma": ",", "colon": ":", "dash": "—",
    "em dash": "—", "em-dash": "—", "closing parenthesis": ")", "close parenthesis": ")",
    "closed parenthesis": ")",
}  # fmt: skip

ORDINAL = "|".join(sorted(ORDINALS, key=len, reverse=True))
MARK = "|".join(MARKS)
UNIT = "|".join(RANKS)
DIVISION = "(?:sub)?(?:title|chapter|part|division)"
AND = r",? and|,"
THE_SAME_UNIT = rf"(?:the|such|that) (?:section|{UNIT})(?! ?[(\d]|\w)"
