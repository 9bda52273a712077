"""Changing the taxonomy. Nothing is ever deleted: revisions and models keep their codes, and reading maps them."""

from collections import Counter
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils.translation import gettext as _

from mcgnn.core.errors import InputError, UserError
from mcgnn.text.folding import fold
from termbank import suggestions, taxonomy
from termbank.concepts import storage
from termbank.models import Category, Classification, Span, User
from termbank.people import access, audit

FIELDS = ("name_zh", "name_en", "colour", "definition_zh", "definition_en", "examples_zh", "examples_en", "position")
MAX_CATEGORIES = 500


@dataclass(frozen=True)
class Node:
    """A category in the tree, with the spans and concepts that have it."""

    category: Category
    spans: int
    concepts: int
    children: list["Node"] = field(default_factory=list)


def nodes(user: User | None = None) -> dict[str, Node]:
    """Every category by code, in order. Spans are counted in the corpora that the person may see."""
    spans = Span.objects.all() if user is None else Span.objects.filter(pair__corpus__in=access.corpora_of(user))
    span_counts = Counter(dict(spans.values_list("category").annotate(count=Count("pk"))))
    concept_counts = Counter(dict(Classification.objects.values_list("category").annotate(count=Count("pk"))))
    found = {c.code: Node(c, span_counts[c.code], concept_counts[c.code]) for c in Category.objects.all()}
    for node in found.values():
        if node.category.parent_id and not node.category.merged_into_id:
            found[node.category.parent_id].children.append(node)
    return found


def tree(user: User | None = None) -> list[Node]:
    return [node for node in nodes(user).values() if not (node.category.parent_id or node.category.merged_into_id)]


def check(category: Category, *, new: bool) -> None:
    """Names are how files refer to categories, so no two may share one."""
    categories = taxonomy.load()
    if new and categories.code_for(category.code):
        raise InputError(_("The code “%(name)s” is taken.") % {"name": category.code})
    own = categories.current.get(category.code)
    for name in (category.name_zh, category.name_en):
        if categories.names.get(fold(name), own) != own:
            raise InputError(_("Another category is called “%(name)s”.") % {"name": name})
    if parent := category.parent_id:
        if categories.current[parent] != parent:
            raise InputError(_("The parent has been merged into another category."))
        if category.code in categories.lineage(parent):
            raise InputError(_("A category cannot stand below itself."))
    if new and len(categories.current) >= MAX_CATEGORIES:
        raise InputError(_("A taxonomy has at most %(limit)d categories.") % {"limit": MAX_CATEGORIES})


def save(category: Category, user: User | None) -> None:
    """Add a category, or change its names, colour, texts, position or parent."""
    _require_administrator(user)
    with storage.writing():
        old = Category.objects.filter(pk=category.pk).values(*FIELDS, "parent_id").first()
        _clean(category)
        check(category, new=category._state.adding)
        changes = {name: [was, getattr(category, name)] for name, was in (old or {}).items()}
        changes = {name: values for name, values in changes.items() if values[0] != values[1]}
        category.save(update_fields=list(changes) if old else None)
        if "parent_id" in changes:  # a retired category's suggestions pass to the one above it
            suggestions.request_update(user, merge_again=True)
        if changes or not old:
            audit.record(user, "category.change" if old else "category.add", category.code, **changes)


def move(code: str, step: int, user: User) -> None:
    """One place earlier (-1) or later (1) among its siblings. Top categories come first, and so get the keys 1 to 9."""
    access.require_administrator(user)
    with storage.writing():
        category = get(code)
        order = sorted(Category.objects.filter(merged_into=None), key=lambda one: one.parent_id is not None)
        siblings = [at for at, one in enumerate(order) if one.parent_id == category.parent_id]
        here = order.index(category)
        if 0 <= (rank := siblings.index(here) + step) < len(siblings):
            order[here], order[siblings[rank]] = order[siblings[rank]], order[here]
            for position, one in enumerate(order, 1):
                one.position = position
            Category.objects.bulk_update(order, ["position"])
            audit.record(user, "category.move", code, step=step)


def retire(code: str, user: User | None, *, retired: bool = True) -> None:
    """A retired category is no longer offered or learnt. Its spans, concepts and subcategories stay as they are."""
    _require_administrator(user)
    with storage.writing():
        if get(code).retired != retired:
            if retired and taxonomy.load().codes == [code]:
                raise UserError(_("The last category in use cannot be retired."))
            Category.objects.filter(pk=code).update(retired=retired)
            audit.record(user, "category.retire" if retired else "category.revive", code)
            suggestions.request_update(user, merge_again=True)


def _require_administrator(user: User | None) -> None:
    """With no user, it is the command line."""
    if user:
        access.require_administrator(user)


def get(code: str) -> Category:
    if category := Category.objects.filter(pk=code, merged_into=None).first():
        return category
    raise InputError(_("There is no category %(name)r.") % {"name": code})


def _clean(category: Category) -> None:
    try:
        category.clean_fields(exclude=["merged_into"])
    except ValidationError as error:
        causes = (f"{name}: {' '.join(messages)}" for name, messages in error.message_dict.items())
        raise InputError(" ".join(causes)) from None
