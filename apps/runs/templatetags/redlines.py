"""Draws struck and inserted words. It is not a template, since any white space would show in the text."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join

from apps.amendments.edits import RedlinePiece

register = template.Library()
Pieces = Iterable[RedlinePiece | dict[str, Any]]  # an item's history stores them as JSON


@register.simple_tag
def redline(pieces: Pieces) -> str:
    return _joined(pieces, {"kept": "{}", "struck": "<del>{}</del>", "inserted": "<ins>{}</ins>"})


@register.simple_tag
def redline_column(pieces: Pieces, marked: str) -> str:
    """One side of a two-column amendment: the kept words, and those of the `marked` kind in bold italics."""
    return _joined(pieces, {"kept": "{}", marked: "<b><i>{}</i></b>"})


def _joined(pieces: Pieces, markup: Mapping[str, str]) -> str:
    parsed = (RedlinePiece(**each) if isinstance(each, dict) else each for each in pieces)
    shown = (format_html(markup[piece.kind], piece.text) for piece in parsed if piece.kind in markup)
    return format_html_join("", "{}", ((html,) for html in shown))
