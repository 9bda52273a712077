"""The health endpoint, and backups in the browser."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from termbank.operations import backup, health
from termbank.people import access, audit


@login_not_required
@never_cache
def health_report(request: HttpRequest) -> HttpResponse:
    """Open to anyone, so it gives no names or reasons. It fails only when no page could be served."""
    levels = {"database": health.examine(health.database).level}
    if levels["database"] is health.Level.FAILED:
        return JsonResponse({"status": "failed", "checks": levels}, status=503)
    levels |= {check.__name__: health.examine(check).level for check in (health.broker, health.workers)}
    return JsonResponse({"status": "ok" if set(levels.values()) == {health.Level.OK} else "degraded", "checks": levels})


def backups(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
    user = access.user_of(request)
    access.require_administrator(user)
    if request.method != "POST":
        return render(request, "operations/backup.html")
    name = f"termbank-{timezone.localtime():%Y-%m-%d-%H%M}.zip"
    audit.record(user, "backup.download", name)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(backup.stream(), content_type="application/zip", headers=headers)
