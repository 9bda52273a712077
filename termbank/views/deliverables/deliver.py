"""The Deliver page and its downloads."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render

from mcgnn.core.errors import UserError
from termbank import taxonomy
from termbank.concepts import exporting
from termbank.deliverables import delivering, index, steps
from termbank.formats.printing import glossary, ordering
from termbank.people import access


def page(request: HttpRequest, corpus_id: int) -> HttpResponseBase:
    """With `file` in the address, the answer is that file or the job that writes it."""
    user, error = access.user_of(request), ""
    corpus, categories = access.get_corpus(user, corpus_id), taxonomy.load().choices()
    if request.GET.get("file") in delivering.FILES:
        wanted = _wanted(request.GET, [code for code, _name in categories])
        try:
            if not delivering.is_quick(corpus, wanted):
                return redirect("job", delivering.start(corpus, wanted, user).pk)
            response, (_count, *remarks) = delivering.download(corpus, wanted, user)
        except UserError as refusal:
            error = str(refusal)
        else:
            for remark in remarks if wanted.file != delivering.FINDINGS else ():
                messages.warning(request, remark)
            return response
    context = {
        "corpus": corpus,
        "error": error,
        "standing": steps.standing(corpus_id),
        "categories": categories,
        "orders": ordering.ORDERS,
        "columns": glossary.COLUMNS,
        "usual_columns": glossary.USUAL_COLUMNS,
        "glossary_formats": exporting.FORMATS,
        "index_formats": index.FORMATS,
    }
    return render(request, "deliverables/deliver.html", context, status=400 if error else 200)


def _wanted(query: QueryDict, categories: list[str]) -> delivering.Wanted:
    return delivering.Wanted(
        query.get("file", ""),
        query.get("format", "docx"),
        query.get("order", "pinyin"),
        tuple(query.getlist("column")),
        next((code for code in categories if code == query.get("category")), ""),
        "every_state" in query,
        "doubtful" in query,
    )
