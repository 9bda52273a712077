from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularJSONAPIView

from termbank.views import api_reference, operations

pages = [
    path("backup/", operations.backups, name="backup"),
    path("health/", operations.health_report, name="health"),
    path("language/", login_not_required(set_language), name="set-language"),
    path("docs/api/", api_reference.page, name="api-docs"),
]
api = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
