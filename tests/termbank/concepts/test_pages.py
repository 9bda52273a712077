import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from termbank.concepts import editing
from termbank.models import Concept, Pair, Role
from tests.support.corpora import labelled, make_corpus, make_user
from tests.support.terms import add, change, concept_id, concepts


@pytest.fixture
def secret(administrator):
    pairs = [
        labelled("机密的声母", "A confidential initial", ("声母", "initial", "Pho"), document="dossier"),
        labelled("机密的声母吗", "A confidential onset", ("声母", "onset", "Pho"), document="dossier"),
    ]
    corpus = make_corpus(pairs, "classified", reviewed=True)
    editing.cite(concept_id("声母 / initial"), Pair.objects.order_by("pk")[0], administrator)
    return corpus


@pytest.fixture
def editor(client, administrator):
    client.force_login(administrator)
    return client


def form_data(response, **changes):
    """What a browser would send back."""
    form = response.context["form"]
    sets = (form.zh, form.en, form.definitions, form.contexts, form.relations)
    parts = [form.main, *(row for rows in sets for row in (rows.management_form, *rows))]
    values = {field.html_name: field.value() for part in parts for field in part}
    return {name: value for name, value in values.items() if value not in (None, False) or value == 0} | changes


def test_sentences_and_document_names_show_only_to_members_of_their_corpus(client, secret):
    concept = concept_id("声母 / initial")
    pages = [reverse("concept", args=[concept])]
    client.force_login(make_user("mei", corpus=secret, role=Role.VIEWER))
    assert all("confidential" in client.get(page).text for page in pages)

    client.force_login(make_user("sam", corpus=make_corpus([labelled("你好", "Hello")], "own"), role=Role.CURATOR))
    for page in [*pages, *(reverse(name, args=[concept]) for name in ("concept-history", "concept-edit"))]:
        response = client.get(page)
        assert response.status_code == 200
        assert not any(word in response.text for word in ("confidential", "机密", "dossier", "classified"))
    assert client.get(reverse("consistency"), {"corpus": secret.pk, "download": ""}).status_code == 404
    assert client.post(reverse("concept-cite", args=[concept]), {"pair": Pair.objects.first().pk}).status_code == 404


def test_a_reviewer_can_change_nothing(client, secret):
    client.force_login(make_user("mei", corpus=secret, role=Role.REVIEWER))
    concept, before = concept_id("声母 / initial"), concepts()
    addresses = [
        *(reverse(f"concept-{name}", args=[concept]) for name in ("edit", "state", "cite", "split", "history")),
        *map(reverse, ("concept-new", "concept-merge", "concepts-act", "terms-import", "starter")),
    ]
    assert {client.post(address, {"state": "approved", "concept": concept}).status_code for address in addresses} == {
        403
    }
    assert concepts() == before


def test_approving_every_result_keeps_to_the_filters(editor, secret):
    editor.post(reverse("concepts-act") + "?q=onset", {"every": "on", "state": "approved"})
    assert [concept.state for concept in concepts().values()] == ["proposed", "approved"]


def test_saving_an_untouched_form_changes_nothing(editor):
    other = add("语音", "sound")
    concept = add(
        "元音|!母音", "vowel", categories=("His", "Pho"), relations=(("broader", editing.get(other).uid),), note="a\nb"
    )
    address = reverse("concept-edit", args=[concept])
    assert editor.post(address, form_data(editor.get(address))).status_code == 302
    assert Concept.objects.get(pk=concept).version == 1


def test_a_respelt_term_gets_new_pinyin_and_corrected_pinyin_stays(editor):
    concept = add("元音|长短", "vowel")
    address = reverse("concept-edit", args=[concept])
    editor.post(address, form_data(editor.get(address), **{"zh-0-text": "辅音", "zh-1-pinyin": "zhǎng duǎn"}))
    assert [(term.pinyin, term.traditional) for term in editing.get(concept).zh] == [
        ("fǔ yīn", "輔音"),
        ("zhǎng duǎn", "長短"),
    ]


def test_a_stale_form_keeps_both_versions(editor):
    concept = add("元音", "vowel")
    address = reverse("concept-edit", args=[concept])
    mine = form_data(editor.get(address), note="my note")
    change(concept, note="their note")
    refused = editor.post(address, mine)
    assert (refused.status_code, "my note" in refused.text, "their note" in refused.text) == (409, True, True)
    editor.post(address, {**mine, "version": refused.context["version"]})
    assert editing.get(concept).note == "my note"
    assert "their note" in editor.get(reverse("concept-history", args=[concept])).text


def test_a_likely_duplicate_is_shown_before_it_is_stored(editor):
    add("元音", "vowel")
    data = form_data(editor.get(reverse("concept-new"), {"zh": "元音", "en": "Vowels"}))
    assert "probably a duplicate" in editor.post(reverse("concept-new"), data).text
    assert Concept.objects.count() == 1
    editor.post(reverse("concept-new"), {**data, "anyway": ""})
    assert Concept.objects.count() == 2


def test_a_copy_from_the_starter_is_only_proposed_and_says_where_it_came_from(editor):
    editor.post(reverse("concept-new"), form_data(editor.get(reverse("concept-new"), {"starter": 0})))
    [concept] = concepts().values()
    assert (concept.state, "model-written" in concept.source) == ("proposed", True)


def test_a_file_that_cannot_be_read_gets_its_cause(editor):
    response = editor.post(reverse("terms-import"), {"file": SimpleUploadedFile("a.csv", b"one,two\n1,2")}, follow=True)
    assert "no column holds Chinese terms" in response.text


@pytest.mark.parametrize(
    "name", ["termbase", "starter", "consistency", "terms-export", "concept-new", "concept-options"]
)
@pytest.mark.parametrize("value", ["\0", "9" * 30, "²", "'\"<%"])
def test_odd_parameters_cause_no_server_error(editor, secret, name, value):
    names = ("q", "state", "category", "page", "corpus", "kind", "term", "starter", "zh", "format", "x-other")
    assert editor.get(reverse(name), dict.fromkeys(names, value)).status_code < 500


def test_an_abbreviation_is_set_in_the_form_and_shows_on_the_entry_and_in_the_api(editor):
    concept = add("动词短语", "VP|verb phrase")
    address = reverse("concept-edit", args=[concept])
    page = editor.post(address, form_data(editor.get(address), **{"en-0-kind": "abbreviation"}), follow=True)
    assert ("动词短语 / verb phrase" in page.text, ">abbreviation<" in page.text) == (True, True)
    terms = editor.get(reverse("api-concept-detail", args=[concept])).json()["terms"]
    assert [(term["text"], term["kind"]) for term in terms[1:]] == [("verb phrase", ""), ("VP", "abbreviation")]
