"""What any page may need to say about the models that are downloaded."""

from django import template

from annotation.views.training.downloads import MirrorForm
from mcgnn import downloads
from mcgnn.alignment import encoder_name
from mcgnn.downloads import transfer

register = template.Library()
register.filter("is_download_failure", transfer.is_failure)


@register.simple_tag
def missing_models(to_align: bool) -> list[downloads.Need]:
    """Those that aligning needs, or else those that training needs."""
    wanted = [need for need in downloads.needs() if not need.is_here]
    if to_align:
        return [need for need in wanted if need.name == encoder_name()]
    return [need for need in wanted if need.purpose != "encoder" or need.name == downloads.default_encoder()]


@register.simple_tag
def mirror_form(job_id: int) -> MirrorForm:
    return MirrorForm.as_chosen(job_id)
