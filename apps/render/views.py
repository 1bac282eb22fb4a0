"""A page fetches its charts apart, so that it never waits for them to be drawn."""

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control

from apps.render.chart_process import drawn_apart


def address_of(spec: str) -> str:
    """The address holds the chart, so this is only for those with figures and no words from a bill."""
    return reverse("chart", args=[signing.Signer(salt="chart").sign_object(spec, compress=True)])


@cache_control(private=True, max_age=86_400, immutable=True)
def chart(request: HttpRequest, signed: str) -> HttpResponse:
    try:
        spec = signing.Signer(salt="chart").unsign_object(signed)
    except signing.BadSignature:
        raise Http404 from None
    return HttpResponse(drawn_apart(spec), content_type="image/svg+xml")
