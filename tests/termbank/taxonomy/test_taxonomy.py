import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.suggesters import termbase
from annotation.training import datasets
from mcgnn.core.errors import UserError
from mcgnn.core.pairs import Pair as Text
from termbank import suggestions, taxonomy
from termbank.concepts.browsing import starter_enabled
from termbank.models import AuditEntry, Candidate, Category, Pair, Revision, Span
from termbank.suggestions import ranking
from termbank.taxonomy import editing, files, guideline, merging
from tests.support.corpora import exported, labelled, make_corpus, make_user, run_jobs
from tests.support.terms import add, concepts, shown


@pytest.fixture
def admin(client, administrator):
    client.force_login(administrator)
    return client


@pytest.fixture
def book(db):
    pairs = [
        labelled("甲骨文", "oracle script", ("甲骨文", "oracle script", "Pal")),
        Text("甲乙", "foo", labelled=False),
    ]
    corpus = make_corpus(pairs, reviewed=True)
    model_says(corpus, "Pal")
    return corpus


def model_says(corpus, code):
    proposal = suggestions.Proposal(labelled("甲乙", "foo", ("甲乙", "foo", code)).spans)
    suggestions.store(ranking.MODEL, "1", {Pair.objects.get(zh="甲乙").pk: proposal})


def form(code, **changes):
    values = Category.objects.filter(pk=code).values(*editing.FIELDS).first() or {
        "colour": "#112233",
        "position": 100,
    }
    return {**values, "code": code, **changes}


def subcategory(admin, code="Oracle", parent="Pal"):
    data = form(code, name_zh=f"{code}学", name_en=f"{code} studies", parent=parent)
    assert admin.post(reverse("admin:termbank_category_add"), data).status_code == 302


def categories_of(pair):
    return {span.category for span in pair.spans}


def test_the_nine_categories_have_definitions_and_examples_in_both_languages(db):
    rows = Category.objects.values_list("code", "definition_zh", "definition_en", "examples_zh", "examples_en")
    assert " ".join(row[0] for row in rows if all(row)) == "Pho Pal Lex Syn Mor Sem Pra Soc His"


def test_a_new_subcategory_is_in_the_tree_and_in_the_next_training(admin):
    subcategory(admin)
    assert [child.category.code for child in editing.tree()[1].children] == ["Oracle"]
    assert datasets.take_snapshot().labels[-1] == "Oracle"
    assert "Oracle studies" in admin.get(reverse("categories")).text


def test_renaming_shows_what_it_touches_keeps_the_code_and_is_logged(admin, book):
    address = reverse("admin:termbank_category_change", args=["Pal"])
    assert "Marked terms: 2. Concepts: 1." in admin.get(address).text
    admin.post(address, {**form("Pal", name_en="Writing", colour="#000000"), "code": "Other"})
    assert taxonomy.load().code_for("writing") == "Pal"
    assert AuditEntry.objects.get(action="category.change").details == {
        "name_en": ["Paleography", "Writing"],
        "colour": ["#a8713c", "#000000"],
    }


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"parent": "Oracle"}, "below itself"),
        ({"name_en": "SYNTAX"}, "Another category"),
        ({"colour": "red;}"}, "#rrggbb"),
    ],
)
def test_an_impossible_change_is_refused_in_the_form(admin, changes, cause):
    subcategory(admin)
    assert cause in admin.post(reverse("admin:termbank_category_change", args=["Pal"]), form("Pal", **changes)).text
    assert not AuditEntry.objects.filter(action="category.change").exists()


def test_a_code_that_differs_only_in_case_is_refused(admin):
    data = form("SYN", name_zh="甲", name_en="A")
    assert "is taken" in admin.post(reverse("admin:termbank_category_add"), data).text


def test_a_category_cannot_be_deleted(admin):
    assert admin.post(reverse("admin:termbank_category_delete", args=["Pal"]), {"post": "yes"}).status_code == 403


def test_reordering_moves_among_siblings(admin):
    subcategory(admin)
    for code, direction in (("Lex", "up"), ("Pho", "up"), ("His", "down")):
        admin.post(reverse("admin:category-move", args=[code]), {direction: ""})
    assert " ".join(taxonomy.load().codes) == "Pho Lex Pal Syn Mor Sem Pra Soc His Oracle"


def test_a_merge_moves_everything_rewrites_no_revision_and_keeps_old_models_working(transactional_db, admin, book):
    subcategory(admin)
    add("部首", "radical", categories=("Pal", "His"))
    address = reverse("admin:category-merge", args=["Pal"])
    assert "Marked terms: 2. Concepts: 2." in admin.get(address).text
    admin.post(address, {"into": "His"})
    assert [categories_of(pair) for pair in exported(book)] == [{"His"}, {"His"}]
    run_jobs()

    assert [categories_of(pair) for pair in exported(book)] == [{"His"}, {"His"}]
    assert {*Span.objects.values_list("category"), *Candidate.objects.values_list("category")} == {("His",)}
    assert {concept.categories for concept in concepts().values()} == {("His",)}
    assert Revision.objects.get().terms[0]["category"] == "Pal"
    assert Category.objects.get(pk="Oracle").parent_id == "His"
    assert taxonomy.load().code_for("文字学") == "His"
    assert "Pal" not in {*datasets.take_snapshot().labels, *(entry.category for entry in termbase.entries())}
    assert AuditEntry.objects.get(action="category.merge").details == {"into": "His", "spans": 2, "concepts": 2}


def test_merging_a_category_into_its_own_child_leaves_a_tree(admin, administrator):
    subcategory(admin)
    merging.merge("Pal", "Oracle", administrator)
    assert taxonomy.load().lineage("Oracle") == ["Oracle"]


def test_retiring_keeps_decisions_and_stops_suggestions_until_it_is_reversed(transactional_db, admin, book):
    subcategory(admin)
    address = reverse("admin:category-retire", args=["Pal"])
    assert "Marked terms: 2. Concepts: 1." in admin.get(address).text
    admin.post(address)
    run_jobs()
    assert [categories_of(pair) for pair in exported(book)] == [{"Pal"}, set()]
    assert not Candidate.objects.exists()
    assert concepts()["甲骨文 / oracle script"].categories == ("Pal",)
    assert {"Pal", "Oracle"} & set(taxonomy.load().codes) == {"Oracle"}
    admin.post(address, {"revive": ""})
    run_jobs()
    assert Candidate.objects.get().category == "Pal"


def test_suggestions_of_a_retired_subcategory_pass_to_its_parent(admin, administrator, book):
    subcategory(admin)
    model_says(book, "Oracle")
    editing.retire("Oracle", administrator)
    assert categories_of(shown(book, "甲乙")) == {"Pal"}


def test_a_taxonomy_file_is_previewed_and_then_gives_the_same_taxonomy(admin, administrator):
    rows = json.loads(admin.get(reverse("admin:category-export_file")).content)
    new = {**rows[0], "code": "Tone", "name_zh": "声调学", "name_en": "Tonology", "parent": "Pho", "position": 0}
    rows[1]["merged_into"], rows[2]["retired"], rows[3]["name_en"] = "His", True, "Grammar"
    text = json.dumps([new, *rows])
    address = reverse("admin:category-import_file")
    preview = admin.post(address, {"file": SimpleUploadedFile("t.json", text.encode())})
    assert [one.node.category.code for one in preview.context["differences"]] == ["Tone", "Pal", "Lex", "Syn"]
    assert (Category.objects.count(), AuditEntry.objects.filter(action__startswith="category").count()) == (9, 0)
    admin.post(address, {"text": text})
    assert json.loads(files.to_file()) == [new, *rows]
    logged = AuditEntry.objects.count()
    assert files.from_file(text, administrator) == []
    assert AuditEntry.objects.count() == logged


@pytest.mark.parametrize(
    "bad",
    [
        {"code": "A b", "name_zh": "乙", "name_en": "B"},
        {"code": "B"},
        {"code": "Pho", "parent": "Nowhere"},
        {"code": "Pho", "parent": "Pho"},
        {"code": "Pho", "position": "first"},
        {"code": "Pho", "merged_into": "Pho"},
        {"code": ["Pho"]},
        "Pho",
    ],
)
def test_a_bad_taxonomy_file_changes_nothing(administrator, bad):
    before = files.to_file()
    with pytest.raises(UserError):
        files.from_file(json.dumps([{"code": "A", "name_zh": "甲", "name_en": "A"}, bad]), administrator)
    assert files.to_file() == before


def test_only_administrators_change_the_taxonomy(client, db):
    user = make_user("sam")
    user.is_staff = True
    user.save()
    client.force_login(user)
    for name in ("retire", "merge", "move"):
        assert client.post(reverse(f"admin:category-{name}", args=["Pal"]), {"into": "His"}).status_code == 403
    assert len(taxonomy.load().codes) == 9


def test_retiring_a_category_leaves_the_suggestions_of_an_uncategorised_concept(administrator):
    add("丙丁", "bar", categories=())
    book = make_corpus([Text("丙丁和甲骨文", "bar and oracle bone script", labelled=False)])
    assert categories_of(shown(book, "丙丁和甲骨文")) == {"", "Pal"}
    editing.retire("Pal", administrator)
    assert categories_of(shown(book, "丙丁和甲骨文")) == {""}
    assert ("Pal", "Paleography (retired)") in taxonomy.load().choices()


def test_one_import_makes_it_an_installation_for_another_field(admin, book):
    law = json.dumps([{"code": "Tort", "name_zh": "侵权法", "name_en": "Torts"}])
    address, review = reverse("admin:category-import_file"), reverse("review", args=[book.pk])
    preview = admin.post(address, {"file": SimpleUploadedFile("law.json", law.encode()), "replace": "on"})
    assert len(preview.context["differences"]) == 10 and 'name="replace"' in preview.text
    assert starter_enabled() and "concept of linguistics" in guideline.html("en")
    admin.post(address, {"text": law, "replace": "on"})
    assert (taxonomy.load().codes, starter_enabled()) == (["Tort"], False)
    assert "concept of your field" in (page := admin.get(review).text) and "concept of linguistics" not in page
    assert categories_of(exported(book)[0]) == {"Pal"}


def test_replacing_with_a_file_that_has_no_category_in_use_changes_nothing(administrator):
    with pytest.raises(UserError, match="last category"):
        files.from_file("[]", administrator, replace=True)
    assert len(taxonomy.load().codes) == 9 and starter_enabled()


def test_an_edited_guideline_reaches_reviewers_as_text_and_can_be_taken_back(admin, book):
    address, review = reverse("admin:category-edit_guideline"), reverse("review", args=[book.pk])
    shipped = admin.get(address).context["texts"]
    admin.post(address, {"zh": shipped["zh"].replace("\n", "\r\n"), "en": "Mark **statutes** <script>x</script>"})
    assert "Mark <strong>statutes</strong> &lt;script&gt;" in admin.get(review).text
    assert guideline.text("zh") == shipped["zh"]
    assert "at most" in admin.post(address, {"zh": "", "en": "a" * 50_001}).text
    admin.post(address, {"zh": "", "en": ""})
    assert admin.get(address).context["texts"] == shipped
