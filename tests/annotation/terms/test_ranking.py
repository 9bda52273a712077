import csv
from dataclasses import replace

import openpyxl
import pytest
from django.core.management import call_command

from annotation.models import BlindPolicy
from annotation.models.discovery import RankedTerm, Ranking, WordAlignment
from annotation.review import blind
from annotation.terms import discovering, ranking
from mcgnn.core import pairs as core
from mcgnn.core.errors import UserError
from termbank import suggestions
from termbank.corpus.importing import undo
from termbank.jobs import queue
from termbank.jobs.running import run_job
from termbank.models import Import, Job, Pair
from tests.support.beekeeping import TERMS, book
from tests.support.corpora import exported, labelled, make_corpus, run_jobs
from tests.support.models import tiny_encoder

pytestmark = pytest.mark.django_db(transaction=True)

GLOSSED = core.Pair("我们使用摇蜜机（honey extractor）。", "We use a honey extractor.", extra={"section": "7.1"})
GRAMMAR = core.Pair("这是主语。", "This is the subject.")


def listed(corpus):
    run_jobs()
    return {(term.zh, term.en): term for term in ranking.rows(corpus)}


def written(tmp_path, *options):
    call_command("export_candidates", "book", "--out", tmp_path / "terms.csv", *options)
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_an_import_makes_one_list_of_discovered_and_known_terms():
    corpus = make_corpus([GLOSSED, GRAMMAR, *book()])
    terms = listed(corpus)
    assert set(TERMS.items()) <= set(terms)
    assert [term.rank for term in terms.values()] == list(range(1, len(terms) + 1))
    assert (terms["主语", "subject"].source, terms["主语", "subject"].category) == ("starter", "Syn")
    first = Pair.objects.order_by("position").first()
    assert terms["摇蜜机", "honey extractor"].evidence == [{"kind": "gloss", "pair": first.pk, "section": "7.1"}]
    assert ranking.catch_up(corpus) is None


def test_a_large_corpus_gets_the_same_list_from_a_child_process(monkeypatch, settings, tmp_path):
    settings.HOME = tmp_path
    corpus = make_corpus([GLOSSED, GRAMMAR, *book(200)])
    here = [(*names, term.score, term.evidence) for names, term in listed(corpus).items()]
    monkeypatch.setattr(discovering, "FEW", 0)
    reports = []
    run_job(ranking.request(corpus).pk, lambda stage, *done: stage == discovering.STAGE and reports.append(done))
    assert [(*names, term.score, term.evidence) for names, term in listed(corpus).items()] == here
    assert reports == sorted(reports) and reports[-1] == (804, 1010)
    assert not list(tmp_path.glob("passages*"))


def test_the_list_follows_another_import_and_its_undoing(administrator):
    corpus = make_corpus(book())
    before = set(listed(corpus))
    make_corpus([GLOSSED])
    assert ("摇蜜机", "honey extractor") in listed(corpus)
    undo.start(Import.objects.latest("pk"), administrator)
    assert set(listed(corpus)) == before
    assert (Ranking.objects.count(), RankedTerm.objects.count()) == (1, len(before))


def test_what_is_not_prose_is_left_out():
    corpus = make_corpus([GLOSSED, *book()])
    Pair.objects.filter(zh=GLOSSED.zh).update(aside=True)
    assert ("摇蜜机", "honey extractor") not in listed(corpus)


def test_peoples_labels_and_the_models_are_joined():
    make_corpus([labelled("这是房子。", "This is the house.", ("房子", "house", "Lex"))], reviewed=True)
    corpus = make_corpus([core.Pair("这是汽车。", "This is the car."), *book()])
    spans = labelled("这是汽车。", "This is the car.", ("汽车", "car", "Sem")).spans
    proposal = suggestions.Proposal(tuple(replace(span, confidence=0.8) for span in spans))
    suggestions.store("model", "1/", {Pair.objects.get(zh="这是汽车。").pk: proposal})
    terms = listed(corpus)
    assert (terms["房子", "house"].source, terms["房子", "house"].category) == ("reviewed", "Lex")
    assert (terms["汽车", "car"].source, terms["汽车", "car"].probability) == ("model", 0.8)


def test_a_text_without_translation_takes_equivalents_from_the_glossary():
    corpus = make_corpus([core.Pair(f"{start}元音和谐。", "") for start in ("这是", "我们研究", "没有")])
    assert listed(corpus)["元音和谐", "vowel harmony"].one_sided == "zh"
    assert [one.text for one in ranking.equivalents(corpus, "zh", "元音和谐")][:1] == ["vowel harmony"]


def test_nothing_shows_of_pairs_that_wait_for_blind_review(administrator):
    corpus = make_corpus(book())
    assert listed(corpus)
    blind.set_policy(BlindPolicy(corpus=corpus, scope=BlindPolicy.Scope.ALL), administrator)
    assert not ranking.rows(corpus).exists()
    assert ranking.equivalents(corpus, "zh", "巢础") == []
    assert ranking.catch_up(corpus).is_active
    assert not listed(corpus)
    blind.set_policy(BlindPolicy(corpus=corpus), administrator)
    ranking.catch_up(corpus)
    assert listed(corpus)


def test_a_cancelled_job_is_not_started_again_by_looking_but_by_a_command(tmp_path):
    corpus = make_corpus(book())
    queue.cancel(ranking.catch_up(corpus))
    assert ranking.catch_up(corpus).status == Job.Status.CANCELLED
    assert len(written(tmp_path)) > len(TERMS)


def test_sentence_review_gets_new_terms_of_several_words_until_the_model_has_read_the_pair():
    corpus = make_corpus(book())
    run_jobs()
    shown = {(span.text, span.source) for pair in exported(corpus) for span in pair.spans_on("en")}
    assert shown == {(en, "discovery") for en in TERMS.values() if " " in en}
    suggestions.store("model", "1/", {pair.pk: suggestions.Proposal(()) for pair in Pair.objects.all()})
    ranking.request(corpus)
    run_jobs()
    assert not any(pair.spans for pair in exported(corpus))


def test_preannotate_uses_an_encoder_that_is_there_and_downloads_none(tmp_path, monkeypatch):
    corpus = make_corpus(book(20))
    monkeypatch.setenv("MCGNN_ENCODER", "nobody/nothing")
    call_command("preannotate", "book")
    before = [term.score for term in ranking.rows(corpus)]
    assert before and not WordAlignment.objects.exists()
    monkeypatch.setenv("MCGNN_ENCODER", str(tiny_encoder(tmp_path)))
    call_command("preannotate", "book")
    assert WordAlignment.objects.count() == Pair.objects.count()
    assert [term.score for term in ranking.rows(corpus)] != before


def test_the_export_waits_for_the_list_and_writes_it_best_first(tmp_path):
    corpus = make_corpus([GRAMMAR, *book()])
    header, *rows = written(tmp_path)
    assert header == ["zh", "en", "count", "category", "source"]
    assert [tuple(row[:2]) for row in rows] == list(listed(corpus))
    assert ["主语", "subject", "1", "Syn", "starter"] in rows
    call_command("export_candidates", "book", "--out", tmp_path / "Terms.XLSX")
    with (tmp_path / "Terms.XLSX").open("rb") as file:
        cells = list(openpyxl.load_workbook(file).active.values)
    assert [[str(cell or "") for cell in row] for row in cells] == [header, *rows]
    with pytest.raises(UserError, match="xlsx"):
        call_command("export_candidates", "book", "--out", tmp_path / "terms.pdf")


def test_a_list_in_either_language_gets_its_equivalents(tmp_path):
    corpus = make_corpus(book())
    (tmp_path / "list.txt").write_text("Term\r\n巢础\r\n\r\nroyal jelly\r\ndrone\r\n", encoding="utf-16")
    rows = written(tmp_path, "--terms", tmp_path / "list.txt")[1:]
    assert [row[:2] for row in rows] == [["巢础", "comb foundation"], ["蜂王浆", "royal jelly"], ["", "drone"]]
    assert ranking.equivalents(corpus, "en", " Queen excluders")[0].text == "隔王板"
