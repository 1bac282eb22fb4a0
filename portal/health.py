"""`/healthz`, for load balancers and monitors."""

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import HttpRequest, JsonResponse

from apps.accounts.outages import FULL, disk_is_full, outage_behind
from apps.operations.health import state_of_queues


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """A lack of workers is no 503, or a load balancer would hide the page that reports it."""
    try:
        queues = state_of_queues()
        cache.get("healthz")
    except Exception as error:
        outage = outage_behind(error)
        if not outage:
            raise
        return JsonResponse({"status": "down", "detail": outage}, status=503)
    if disk_is_full():
        return JsonResponse({"status": "down", "detail": FULL}, status=503)
    counts = {q.name: {"workers": q.workers, "working": q.working, "waiting": q.waiting} for q in queues}
    stalled = any(queue.waiting and not queue.workers for queue in queues)
    return JsonResponse({"status": "stalled" if stalled else "ok", "queues": counts})
