"""Charts as SVG, drawn on the server so that a page and a PDF show the same picture."""

import base64
import functools
import json
from collections.abc import Sequence
from typing import NamedTuple

COLOURS = ["#14537d", "#767068"]
DASHES = [[1, 0], [4, 3]]


class Point(NamedTuple):
    series: str
    x: int
    y: float


def line_chart(points: Sequence[Point], *, x: str, y: str) -> str:
    """Its Vega-Lite specification. The scale always shows -1 to 1, so small moves look small."""
    series = list(dict.fromkeys(point.series for point in points))
    legend = {"title": None, "orient": "top", "symbolType": "stroke", "labelLimit": 300}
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
        "config": {
            "view": {"stroke": None},
            "axis": {"labelFontSize": 11, "titleFontWeight": "normal", "gridColor": "#e6e2da"},
            "legend": {"labelFontSize": 11},
        },
    }
    return json.dumps(spec)


def embedded(spec: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn(spec).encode()).decode()}"


@functools.lru_cache(maxsize=512)
def drawn(spec: str) -> str:
    import vl_convert  # it starts a JavaScript engine, which most processes never need

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
