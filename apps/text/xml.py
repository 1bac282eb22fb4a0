"""Makes text safe to put in XML."""

import re

FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """Word and Excel files cannot hold these characters, so each is shown as a replacement mark."""
    return FORBIDDEN.sub("\ufffd", text)
