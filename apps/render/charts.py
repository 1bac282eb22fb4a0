"""Charts as SVG, drawn on the server so that a page and a PDF show the same picture."""

import base64
import functools
import json
from collections.abc import Sequence
from typing import NamedTuple

from apps.text.xml import xml_safe

COLOURS = ["#14537d", "#767068"]
AGAINST = "#9c2020"
DASHES = [[1, 0], [4, 3]]
PADDING = {"left": 45, "top": 4, "right": 8, "bottom": 4}  # labels are measured in another font
CONFIG = {
    "view": {"stroke": None},
    "axis": {"labelFontSize": 11, "titleFontWeight": "normal", "gridColor": "#e6e2da"},
    "legend": {"labelFontSize": 11},
}


class Bar(NamedTuple):
    """One row of a bar chart or a forest chart."""

    label: str
    value: float
    interval: tuple[float, float] | None = None


class BarPair(NamedTuple):
    """One row of a paired chart: two values to compare, either of which may be missing."""

    label: str
    one: float | None
    other: float | None


class ChartPoint(NamedTuple):
    """One point of a line chart."""

    series: str
    x: int
    y: float


def line_chart(points: Sequence[ChartPoint], *, x: str, y: str) -> str:
    """Its Vega-Lite specification. The scale always shows -1 to 1, so small moves look small."""
    series = list(dict.fromkeys(point.series for point in points))
    legend = {"title": None, "orient": "top", "symbolType": "stroke", "labelLimit": 300, "padding": 4}
    key = {"field": "series", "type": "nominal", "legend": legend}
    spec = {
        "width": 360,
        "height": 150,
        "background": None,
        "data": {"values": [point._asdict() for point in reversed(points)]},
        "mark": {"type": "line", "point": {"size": 45}, "strokeWidth": 2},
        "encoding": {
            "x": {"field": "x", "type": "ordinal", "title": x, "axis": {"labelAngle": 0}},
            "y": {
                "field": "y",
                "type": "quantitative",
                "title": y,
                "scale": {"domain": [min(-1, *(point.y for point in points)), 1]},
            },
            "color": {**key, "scale": {"domain": series, "range": COLOURS}},
            "strokeDash": {**key, "scale": {"domain": series, "range": DASHES}},
        },
        "config": CONFIG,
    }
    return json.dumps(spec)


def bar_chart(bars: Sequence[Bar], *, x: str) -> str:
    """Bars from zero, or points where they have intervals. The scale always shows -1 to 1."""
    reach = max([1, *(abs(end) for bar in bars for end in (bar.value, *(bar.interval or ())))])
    scale = {
        "type": "quantitative",
        "title": x,
        "scale": {"domain": [-reach, reach]},
        "axis": {"values": [-1, 0, 1], "ticks": False},
    }
    rows = [{"row": n, "value": bar.value, "ends": bar.interval} for n, bar in enumerate(bars)]
    colour = {"condition": {"test": "datum.value < 0", "value": AGAINST}, "value": COLOURS[0]}
    value = {"x": {"field": "value", **scale}, "color": colour}
    layers: list[dict[str, object]]
    if any(bar.interval for bar in bars):
        layers = [
            {"mark": "rule", "encoding": {"x": {"field": "ends[0]", **scale}, "x2": {"field": "ends[1]"}}},
            {"mark": {"type": "point", "filled": True, "size": 55, "opacity": 1}, "encoding": value},
        ]
    else:
        layers = [{"mark": {"type": "bar"}, "encoding": value}]
    spec = {
        "width": 300,
        "height": {"step": 17},
        "padding": PADDING,
        "background": None,
        "data": {"values": rows},
        "encoding": {"y": _rows([bar.label for bar in bars])},
        "layer": layers,
        "config": CONFIG,
    }
    return json.dumps(spec)


def forest_chart(effects: Sequence[Bar], found: Sequence[bool], *, x: str) -> str:
    """Points with their intervals about a line at zero. Those that were `found` are solid."""
    reach = max(abs(end) for each in effects for end in (each.value, *(each.interval or ()))) or 1
    scale = {
        "type": "quantitative",
        "title": x,
        "scale": {"domain": [-reach, reach], "nice": True},
        "axis": {"tickCount": 5},
    }
    rows = [
        {"row": n, "value": effect.value, "ends": effect.interval, "found": solid}
        for n, (effect, solid) in enumerate(zip(effects, found, strict=True))
    ]
    y = _rows([each.label for each in effects])
    fill = {"condition": {"test": "datum.found", "value": COLOURS[0]}, "value": "white"}
    spec = {
        "width": 240,
        "height": {"step": 22},
        "padding": PADDING,
        "background": None,
        "data": {"values": rows},
        "layer": [
            {"mark": {"type": "rule", "color": COLOURS[1]}, "encoding": {"x": {"datum": 0, **scale}}},
            {
                "mark": {"type": "rule", "color": COLOURS[0], "strokeWidth": 1.5},
                "encoding": {"y": y, "x": {"field": "ends[0]", **scale}, "x2": {"field": "ends[1]"}},
            },
            {
                "mark": {"type": "point", "size": 60, "opacity": 1, "stroke": COLOURS[0]},
                "encoding": {"y": y, "x": {"field": "value", **scale}, "fill": fill},
            },
        ],
        "config": CONFIG,
    }
    return json.dumps(spec)


def paired_chart(
    pairs: Sequence[BarPair], *, names: tuple[str, str], x: str, span: tuple[float, float]
) -> str:
    """A hollow point and a solid one on each row, joined by a line."""
    rows = [
        {"row": row, "name": name, "value": round(value, 2)}
        for row, pair in enumerate(pairs)
        for name, value in zip(names, (pair.one, pair.other), strict=True)
        if value is not None
    ]
    both = len({row["name"] for row in rows}) > 1
    legend = {"title": None, "orient": "top", "padding": 4} if both else None
    key = {"field": "name", "type": "nominal", "legend": legend}
    look = {
        "fill": {**key, "scale": {"domain": names, "range": ["white", COLOURS[0]]}},
        "size": {**key, "scale": {"domain": names, "range": [110, 45]}},  # so that one never hides the other
    }
    scale = {"domain": span, "zero": False, "nice": False}
    spec = {
        "width": 260,
        "height": {"step": 19},
        "padding": PADDING,
        "background": None,
        "data": {"values": rows},
        "encoding": {
            "y": _rows([pair.label for pair in pairs]),
            "x": {
                "field": "value",
                "type": "quantitative",
                "title": x,
                "scale": scale,
                "axis": {"tickCount": 6},
            },
        },
        "layer": [
            {"mark": {"type": "line", "color": COLOURS[1]}, "encoding": {"detail": {"field": "row"}}},
            {
                "mark": {"type": "point", "opacity": 1, "stroke": COLOURS[0], "strokeWidth": 1.2},
                "encoding": look,
            },
        ],
        "config": CONFIG,
    }
    return json.dumps(spec)


def _rows(labels: Sequence[str]) -> dict[str, object]:
    """By number, since two rows may have the same label."""
    labels = [xml_safe(each) for each in labels]  # the renderer aborts its process on a control character
    axis = {
        "labelExpr": f"{json.dumps(labels)}[datum.value]",
        "labelLimit": 260,
        "ticks": False,
        "labelPadding": 8,
    }
    return {"field": "row", "type": "ordinal", "title": None, "axis": axis}


def embedded(spec: str) -> str:
    """The chart as a data address, for a document that may fetch nothing."""
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn(spec).encode()).decode()}"


@functools.lru_cache(maxsize=512)
def drawn(spec: str) -> str:
    """The SVG for a Vega-Lite specification."""
    import vl_convert  # it starts a JavaScript engine, which most processes never need

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
