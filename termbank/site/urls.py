"""The root of the URL tree. `annotation` is included by name, since termbank does not import it."""

from django.contrib import admin
from django.contrib.auth.models import Group
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from termbank.api.errors import UnknownRoute

admin.site.unregister(Group)  # roles are given per corpus, so groups would do nothing

handler400 = "termbank.site.errors.bad_request"

urlpatterns = [
    path("", include("annotation.urls")),
    path("", include("termbank.urls")),
    re_path(r"^api/", UnknownRoute.as_view(), name="api-unknown"),
    path("admin/login/", RedirectView.as_view(pattern_name="login", query_string=True), name="admin-login"),
    path("admin/", admin.site.urls),
]
