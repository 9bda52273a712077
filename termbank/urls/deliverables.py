from django.urls import URLPattern, path

from termbank.views.deliverables import consistency

pages = [
    path("termbase/consistency/", consistency.report, name="consistency"),
]
api: list[URLPattern] = []
