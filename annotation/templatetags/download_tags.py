"""What any page may need to say about the models that are downloaded."""

from django import template

from annotation.training import fetching
from annotation.views.training.downloads import MirrorForm
from mcgnn import downloads
from mcgnn.downloads import transfer

register = template.Library()
register.filter("is_download_failure", transfer.is_failure)


@register.simple_tag
def missing_models(to_align: bool) -> list[downloads.Need]:
    """Those that aligning needs, or else those that training needs."""
    return fetching.lacking(aligner=True) if to_align else fetching.lacking(encoder=True, parsers=True)


@register.simple_tag
def mirror_form(job_id: int) -> MirrorForm:
    return MirrorForm.as_chosen(job_id)
