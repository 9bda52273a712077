"""Category colours as a stylesheet, because the content security policy forbids inline styles."""

from django.http import HttpRequest, HttpResponse

from termbank.models import Category


def stylesheet(request: HttpRequest) -> HttpResponse:
    rules = (f'[data-category="{c.code}"] {{ --category: {c.colour}; }}\n' for c in Category.objects.all())
    return HttpResponse("".join(rules), content_type="text/css")
