"""The taxonomy in the Django admin. Every change goes through `termbank.taxonomy`, which logs it."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from mcgnn.core.errors import UserError
from mcgnn.core.pairs import SIDES
from termbank import taxonomy
from termbank.formats import decoding
from termbank.models import Category
from termbank.people import access
from termbank.taxonomy import editing, files, guideline, merging

admin.site.site_header = admin.site.site_title = "Termbank"
admin.site.enable_nav_sidebar = False

LIST = "admin:termbank_category_changelist"


class CategoryForm(forms.ModelForm[Category]):
    class Meta:
        model = Category
        fields = ["code", "name_zh", "name_en", "parent", *editing.FIELDS[2:]]
        widgets = {
            "colour": forms.ColorInput,
            "definition_zh": forms.Textarea({"rows": 3, "lang": "zh"}),
            "definition_en": forms.Textarea({"rows": 3, "lang": "en"}),
        }

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            category = Category(**{"code": self.instance.code, **self.cleaned_data})
            try:
                editing.check(category, new=not self.instance.code)
            except UserError as error:
                raise forms.ValidationError(str(error)) from None


@admin.register(Category)
class CategoryAdmin(admin.ModelAdmin[Category]):
    form = CategoryForm
    actions = None

    class Media:
        css = {"all": ["css/taxonomy.css"]}

    def get_queryset(self, request: HttpRequest) -> Any:
        return Category.objects.filter(merged_into=None)

    def get_readonly_fields(self, request: HttpRequest, obj: Category | None = None) -> list[str]:
        return ["code", "use"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Category | None = None) -> list[Any]:
        return ["use"] * bool(obj) + CategoryForm.Meta.fields

    def has_delete_permission(self, request: HttpRequest, obj: Category | None = None) -> bool:
        return False

    @admin.display(description=_("A change touches"))
    def use(self, category: Category) -> str:
        node = editing.nodes()[category.code]
        return gettext("Marked terms: %(spans)d. Concepts: %(concepts)d.") % {
            "spans": node.spans,
            "concepts": node.concepts,
        }

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        editing.save(obj, access.user_of(request))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        merged = Category.objects.exclude(merged_into=None).select_related("merged_into")
        return self._page(request, "tree", _("Categories"), nodes=editing.tree(), merged=merged)

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, Callable[..., HttpResponse]] = {
            "file/export/": self.export_file,
            "file/import/": self.import_file,
            "text/guideline/": self.edit_guideline,
            "<str:code>/move/": require_POST(self.move),
            "<str:code>/retire/": self.retire,
            "<str:code>/merge/": self.merge,
        }
        own = [
            path(route, self.admin_site.admin_view(view), name=f"category-{view.__name__}")
            for route, view in views.items()
        ]
        return own + super().get_urls()

    def move(self, request: HttpRequest, code: str) -> HttpResponse:
        editing.move(code, -1 if "up" in request.POST else 1, access.user_of(request))
        return redirect(LIST)

    def retire(self, request: HttpRequest, code: str) -> HttpResponse:
        category = get_object_or_404(self.get_queryset(request), pk=code)
        if request.method == "POST":
            editing.retire(code, access.user_of(request), retired="revive" not in request.POST)
            self.log_change(request, category, "revived" if "revive" in request.POST else "retired")
            return redirect(LIST)
        return self._page(request, "retire", str(category), node=editing.nodes()[code])

    def merge(self, request: HttpRequest, code: str) -> HttpResponse:
        category = get_object_or_404(self.get_queryset(request), pk=code)
        if request.method == "POST":
            job = merging.merge(code, into := request.POST.get("into", ""), access.user_of(request))
            self.log_change(request, category, f"merged into {into}")
            return redirect("job", job.pk)
        targets = [other for other in taxonomy.load().active if other != category]
        return self._page(request, "merge", str(category), node=editing.nodes()[code], targets=targets)

    def export_file(self, request: HttpRequest) -> HttpResponse:
        access.require_administrator(access.user_of(request))
        headers = {"Content-Disposition": 'attachment; filename="taxonomy.json"'}
        return HttpResponse(files.to_file(), content_type="application/json", headers=headers)

    def import_file(self, request: HttpRequest) -> HttpResponse:
        user, context = access.user_of(request), dict[str, Any]()
        replace = "replace" in request.POST
        try:
            if "text" in request.POST:
                files.from_file(request.POST.get("text", ""), user, replace=replace)
                return redirect(LIST)
            for file in request.FILES.getlist("file")[:1]:
                with decoding.opened(BytesIO(file.read(4 * files.MAX_FILE))) as opened:
                    text = opened.read()
                context = {
                    "text": text,
                    "replace": replace,
                    "differences": files.from_file(text, user, replace=replace, preview=True),
                }
        except UserError as error:
            context = {"error": str(error)}
        return self._page(request, "import", _("Import a taxonomy"), **context)

    def edit_guideline(self, request: HttpRequest) -> HttpResponse:
        texts, error = {side: request.POST.get(side, guideline.text(side)) for side in SIDES}, ""
        if request.method == "POST":
            try:
                guideline.save(texts, access.user_of(request))
                self.message_user(request, _("The guideline is saved."))
                return redirect(LIST)
            except UserError as refusal:
                error = str(refusal)
        return self._page(request, "guideline", _("Labelling guideline"), texts=texts, error=error)

    def _page(self, request: HttpRequest, name: str, title: Any, **context: Any) -> HttpResponse:
        access.require_administrator(access.user_of(request))
        context = {**self.admin_site.each_context(request), "title": title, "opts": self.opts, **context}
        return render(request, f"admin/termbank/category/{name}.html", context)
