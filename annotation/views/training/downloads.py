"""The downloads page: what is fetched, from where, and the file that carries it to another computer."""

from collections.abc import Iterator
from dataclasses import asdict

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from annotation.terms import preparing
from annotation.training import fetching
from mcgnn import downloads
from mcgnn.core.errors import UserError
from mcgnn.downloads import packs, sources
from termbank.formats.outputs import Pipe
from termbank.jobs import queue
from termbank.models import Job, User
from termbank.people import access

OTHER = "other"


class MirrorForm(forms.Form):
    mirror = forms.ChoiceField(
        label=gettext_lazy("Download from"),
        choices=[
            ("none", gettext_lazy("Hugging Face and conda-forge")),
            ("china", gettext_lazy("Mirrors in mainland China")),
            (OTHER, gettext_lazy("The addresses below")),
        ],
    )
    encoders = forms.CharField(label=gettext_lazy("A mirror of Hugging Face"), required=False)
    parsers = forms.CharField(label=gettext_lazy("A mirror of conda-forge"), required=False)
    job = forms.ModelChoiceField(Job.objects.all(), required=False, widget=forms.HiddenInput)

    @classmethod
    def as_chosen(cls, job_id: int | None = None) -> "MirrorForm":
        """Given a job that failed, the form tries that again."""
        chosen = sources.chosen()
        name = next((name for name, named in sources.NAMED.items() if named == chosen), OTHER)
        addresses = asdict(chosen) if name == OTHER else {}
        return cls(initial={"mirror": name, "job": job_id, **addresses}, auto_id=f"%s-{job_id or 'new'}")

    def overriding(self) -> list[str]:
        return sources.overriding()

    def choice(self) -> sources.Sources:
        if self.cleaned_data["mirror"] != OTHER:
            return sources.NAMED[self.cleaned_data["mirror"]]
        usual = asdict(sources.NAMED["none"])
        return sources.Sources(**{part: self.cleaned_data[part] or address for part, address in usual.items()})


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    _administrator(request)
    return _page(request, MirrorForm.as_chosen())


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    user = _administrator(request)
    form = MirrorForm(request.POST)
    if form.is_valid():
        try:
            fetching.choose(form.choice(), user)
        except UserError:
            form.add_error("mirror", _("A mirror’s address begins with https://"))
    if form.errors:
        return _page(request, form)
    if job := form.cleaned_data["job"]:
        queue.retry(job)
        return redirect("job", preparing.page_of(job))
    fetching.request(user)
    return redirect("downloads")


@require_safe
def pack(request: HttpRequest) -> HttpResponseBase:
    _administrator(request)
    if downloads.missing():
        return redirect("downloads")

    def content() -> Iterator[bytes]:
        pipe = Pipe()
        for _progress in packs.written(pipe):
            yield pipe.take()
        yield pipe.take()

    headers = {"Content-Disposition": f'attachment; filename="{packs.NAME}"'}
    return StreamingHttpResponse(content(), content_type="application/octet-stream", headers=headers)


@require_POST
def unpack(request: HttpRequest) -> HttpResponse:
    user = _administrator(request)
    if "pack" not in request.FILES:
        raise UserError(_("Choose the models’ file first."))
    fetching.upload(request.FILES.getlist("pack")[0], user)
    return redirect("downloads")


def _administrator(request: HttpRequest) -> User:
    user = access.user_of(request)
    access.require_administrator(user)
    return user


def _page(request: HttpRequest, form: MirrorForm) -> HttpResponse:
    context = {"needs": downloads.needs(), "missing": downloads.missing(), "jobs": fetching.jobs_to_show()}
    return render(request, "downloads/page.html", {**context, "mirror_form": form})
