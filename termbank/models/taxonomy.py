"""Categories of terms, and the guideline for telling terms."""

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _


class Category(models.Model):
    """Revisions, exports and models name a category by its code, which therefore never changes."""

    code = models.CharField(
        _("code"),
        primary_key=True,
        max_length=32,
        validators=[RegexValidator(r"^[A-Za-z][A-Za-z0-9_]*\Z", _("Use a letter, then letters, digits or _."))],
    )
    name_zh = models.CharField(_("Chinese name"), max_length=100)
    name_en = models.CharField(_("English name"), max_length=100)
    definition_zh = models.TextField(_("Chinese definition"), blank=True)
    definition_en = models.TextField(_("English definition"), blank=True)
    examples_zh = models.CharField(_("Chinese examples"), max_length=300, blank=True)
    examples_en = models.CharField(_("English examples"), max_length=300, blank=True)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children", verbose_name=_("parent")
    )
    colour = models.CharField(
        _("colour"),
        max_length=7,
        default="#7a869a",
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Write a colour as #rrggbb."))],
    )
    position = models.PositiveIntegerField(_("position"), default=100)
    retired = models.BooleanField(_("retired"), default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        ordering = ["position", "code"]
        verbose_name = _("category")
        verbose_name_plural = _("categories")

    def __str__(self) -> str:
        return f"{self.name_zh} {self.name_en}"

    @property
    def name(self) -> str:
        return self.name_zh if (get_language() or "").startswith("zh") else self.name_en


class Guideline(models.Model):
    """What reviewers read about terms, where an administrator has replaced the text that Termbank comes with."""

    language = models.CharField(max_length=2, primary_key=True)
    text = models.TextField(help_text="Markdown.")

    def __str__(self) -> str:
        return self.language
