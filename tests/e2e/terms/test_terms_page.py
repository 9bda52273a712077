import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models.preparation import Preparation
from annotation.terms import ranking, rows
from termbank.concepts import glossary, storage
from termbank.models import Job, Role
from tests.support.browser import intercept
from tests.support.ranked import listed, rank
from tests.support.reviewing import Person, plain_corpus, still_suggested

PAIRS = [
    ("动词短语很长。", "The verb phrase is long."),
    ("这个动词词组很短。", "This verb phrase is short."),
    ("语法功能的类型很多。", "Grammatical function types abound."),
    ("每个语法功能都有名字。", "Each grammatical function has a name."),
    ("声母在前。", "The initial comes first.", ("声母", "initial", "Pho")),
    ("初期不讲声母。", "At the initial stage we skip it.", ("声母", "initial", "Pho")),
]
RANKED = [
    ("动词短语", "verb phrase", 4, {"abbreviation": "VP", "category": "Syn"}),
    ("语法功能的", "grammatical function type", 1),
    ("声母", "initial", 2),
    ("动词词组", "verb phrase", 2),
    ("很长", "long", 1),
]


class Desk:
    def __init__(self, page):
        self.page = page
        self.marks = page.locator(".term-row mark")
        self.lines = page.locator(".term-list li")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def shows(self, title):
        expect(self.page.locator("#row-title")).to_have_text(title, timeout=60_000)  # the first lookup is slow

    def saved(self):
        expect(self.page.locator("#saving")).to_have_attribute("data-waiting", "0")


@pytest.fixture
def chen(transactional_db):
    corpus = plain_corpus(*PAIRS)
    Job.objects.all().delete()
    rank(corpus, *RANKED)
    return Person("chen", corpus, Role.CURATOR)


@pytest.fixture
def desk(visit, chen):
    desk = Desk(visit(chen.user, reverse("terms", args=[chen.corpus.pk])))
    expect(desk.marks).to_have_text(["动词短语", "verb phrase"])
    return desk


def entries(person):
    records = storage.load(glossary.of(person.corpus.pk).values_list("pk", flat=True)).values()
    return sorted((*(term.text for term in record.terms), *record.categories) for record in records)


def test_rows_are_trimmed_accepted_rejected_and_undone_by_keyboard(desk, chen):
    desk.press("Enter")
    expect(desk.marks).to_have_count(2)
    desk.press(",")
    expect(desk.marks).to_have_text(["语法功能", "Grammatical function types"])
    desk.press("ArrowRight", "e")
    desk.page.keyboard.insert_text("x")
    desk.press("Escape", "e")
    desk.page.locator("#respelling").fill("grammatical function")
    desk.press("Enter")
    expect(desk.marks).to_have_count(4)
    expect(desk.page.locator(".term-sides .number")).to_have_text(["2", "2"])
    desk.press("a", "x", "z")
    desk.shows("声母 / initial")
    desk.page.get_by_role("checkbox", name="初期不讲声母。").click()
    desk.press("1", "Enter", "x")
    expect(desk.page.locator(".empty")).to_contain_text("Nothing is left")
    desk.saved()
    assert entries(chen) == [
        ("动词短语", "动词词组", "verb phrase", "VP", "Syn"),
        ("声母", "initial", "Pho"),
        ("语法功能", "grammatical function"),
    ]
    assert (len(still_suggested("p5")), still_suggested("p6")) == (1, [])

    desk.page.get_by_role("button", name="Rejected").click()
    desk.shows("很长 / long")
    desk.press("u")
    desk.page.get_by_role("button", name="To decide").click()
    desk.shows("很长 / long")


def test_several_rows_are_accepted_at_once_and_keys_work_after_a_menu(desk, chen):
    desk.press("ArrowRight", "s")
    expect(desk.lines).to_have_count(5)
    desk.press("Shift+ArrowDown")
    menu = desk.page.get_by_label("Category", exact=True)
    menu.focus()
    menu.select_option("Lex")
    desk.press("Enter")
    expect(desk.lines).to_have_count(3)
    desk.saved()
    assert entries(chen) == [("动词短语", "verb phrase", "VP", "Lex"), ("动词词组", "verb phrase", "Lex")]
    desk.press("z")
    expect(desk.lines).to_have_count(5)
    desk.saved()
    assert entries(chen) == []


def test_no_decision_is_lost_with_the_connection_or_a_reload(desk, chen):
    intercept(desk.page, "**/terms/{decisions,take-back}/", lambda route: route.abort())
    desk.press("a", "x", "x", "z")
    expect(desk.page.locator(".term-notices")).to_contain_text("not answering")
    desk.page.reload()
    desk.shows("声母 / initial")
    desk.page.unroute("**/terms/{decisions,take-back}/")
    desk.saved()
    assert (len(entries(chen)), listed(chen)) == (1, ["声母 / initial", "很长 / long"])


def test_a_pasted_list_gets_counterparts_and_sentences_and_survives_a_reload(desk, chen):
    desk.press("n")
    desk.page.locator("#lines").fill("grammatical function\n\n没有的词\n")
    desk.press("Enter")
    desk.shows("语法功能 / grammatical function")
    expect(desk.marks).to_have_count(4)
    desk.press("Enter")
    desk.page.reload()
    desk.shows("没有的词")
    desk.page.get_by_role("button", name="Type the equivalent").click()
    desk.page.keyboard.insert_text("absent word")
    desk.page.get_by_role("button", name="Approve").click()
    desk.shows("动词短语 / verb phrase")
    desk.saved()
    assert entries(chen) == [("没有的词", "absent word"), ("语法功能", "grammatical function")]


def test_a_viewer_reads_but_decides_nothing(visit, chen):
    desk = Desk(visit(Person("vic", chen.corpus, Role.VIEWER).user, reverse("candidates", args=[chen.corpus.pk])))
    desk.shows("动词短语 / verb phrase")
    desk.press("a", "x", " ", "e", "ArrowDown")
    desk.shows("语法功能的 / grammatical function type")
    expect(desk.lines).to_have_count(4)


def test_a_batch_that_was_only_partly_undone_says_so(desk, chen):
    batch = chen.decide("accept", "声母", "initial", "Pho")
    chen.save("p5", ("声母", "initial", "Pho"))
    chen.post("api-decision-undo", batch["id"])
    desk.page.get_by_role("button", name="Recent batches").click()
    expect(desk.page.locator(".batches li")).to_contain_text("Partly undone. Pairs in which it still stands: 1.")
    expect(desk.page.locator(".batches .undone")).to_have_count(0)


def test_a_term_of_a_text_with_no_translation_is_extended_in_its_sentence(visit, transactional_db):
    chen = Person("chen", plain_corpus(("元音和谐很常见。", ""), ("元音很响。", "")), Role.CURATOR)
    Job.objects.all().delete()
    rank(chen.corpus, ("元音", "vowel harmony", 2, {"one_sided": "zh"}))
    desk = Desk(visit(chen.user, reverse("terms", args=[chen.corpus.pk])))
    expect(desk.marks).to_have_text(["元音", "元音"])
    desk.press(".", ".")
    expect(desk.marks).to_have_text(["元音和谐"])
    desk.press("Enter")
    desk.saved()
    assert (entries(chen), listed(chen)) == ([("元音和谐", "vowel harmony")], [])


def test_a_list_that_is_renewed_waits_for_an_editor_who_is_at_work(visit, chen):
    job = ranking.request(chen.corpus, chen.user)
    desk = Desk(visit(chen.user, reverse("terms", args=[chen.corpus.pk])))
    desk.shows("动词短语 / verb phrase")
    desk.press("ArrowDown")
    Job.objects.filter(pk=job.pk).update(status=Job.Status.SUCCEEDED)
    expect(desk.page.locator(".term-notices")).to_contain_text("has been renewed")
    expect(desk.page.locator(".job")).to_have_count(0)
    desk.shows("语法功能的 / grammatical function type")


def test_after_an_import_the_first_list_fills_the_page_and_the_better_one_moves_no_row(visit, chen, monkeypatch):
    monkeypatch.setattr(rows, "PAGE", 2)
    rank(chen.corpus)
    done = Job.objects.create(title="Import", status="succeeded")
    last = Job.objects.create(title="Import", status="running", stage="Training", done=1, total=4, seconds_left=90)
    Preparation.objects.create(corpus=chen.corpus, importing=done, listing=done, reading=done, relisting=last)
    desk = Desk(visit(chen.user, reverse("terms", args=[chen.corpus.pk])))
    expect(desk.page.locator(".job")).to_contain_text("25% · 0:01:30 left")
    expect(desk.page.get_by_role("button", name="To decide")).to_have_text("To decide 0")
    desk.press("ArrowDown")
    rank(chen.corpus, *RANKED)
    desk.shows("动词短语 / verb phrase")
    expect(desk.lines).to_have_count(4)
    expect(desk.page.get_by_role("button", name="To decide")).to_have_text("To decide 4")
    desk.press("x", "ArrowDown")
    desk.saved()
    before, place = desk.lines.all_inner_texts(), desk.lines.first.bounding_box()

    rank(chen.corpus, ("名字", "name", 1), *reversed(RANKED))
    Preparation.objects.update(finished=True)
    expect(desk.page.get_by_role("link", name="Show the new list")).to_be_visible()
    expect(desk.lines.last).to_contain_text("名字")
    assert (desk.lines.all_inner_texts()[:-1], desk.lines.first.bounding_box()) == (before, place)
    desk.press("Enter")
    desk.saved()
    assert entries(chen) == [("声母", "initial")]
    desk.page.get_by_role("link", name="Show the new list").click()
    desk.shows("名字 / name")
    expect(desk.page.locator(".term-list")).not_to_contain_text("声母")
