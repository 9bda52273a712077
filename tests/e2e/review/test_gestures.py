import pytest
from playwright.sync_api import expect

from mcgnn.core.alignment import Alignment
from termbank.models import Revision
from tests.support.corpora import exported, hard_text, labelled, make_corpus
from tests.support.reviewing import Person, model_suggests, pair_of, plain_corpus, stored, summary

CLAUSE = ("主语在动词短语前面。", "The subject precedes the verb phrase.")
SUBJECT = ("主语", "subject", "Syn")
PHRASE = ("动词短语", "verb phrase", "Syn")
TONE = ("声调有四个。", "There are four tones.", ("声调", "tones", "Pho"))


def test_enter_accepts_what_is_shown_and_moves_on(review):
    corpus = plain_corpus((*CLAUSE, SUBJECT), TONE)
    model_suggests("p1", PHRASE, confidence=0.42)
    editor = review(corpus)
    assert [mark["status"] for mark in editor.marks()] == ["suggested"] * 4
    expect(editor.page.locator(".terms li")).to_have_text(
        ["1主语subjectSyntaximported✓✕", "2动词短语verb phraseSyntaxmodel 42%✓✕"]
    )
    expect(editor.page.locator("#beside")).to_contain_text("There are four tones.")

    editor.press("ArrowRight", "Space")
    assert [mark["status"] for mark in editor.marks()] == ["confirmed", "suggested"] * 2
    editor.accept()
    editor.shows("p2")
    assert (stored("p1"), pair_of("p1").state) == ([SUBJECT, PHRASE], "reviewed")
    editor.accept()
    expect(editor.page.locator("#end")).to_contain_text("Every pair has been reviewed.")


def test_one_selection_brings_counterpart_and_category_from_the_termbase(review):
    editor = review(make_corpus([labelled("这个音位很少见。", "Such phonemes are rare.", id="p1")]))
    editor.press("ArrowRight", "x")
    assert editor.terms() == []
    editor.select("en", "honem")
    assert editor.terms() == [("音位", "phonemes", "Pho")]
    assert [mark["status"] for mark in editor.marks()] == ["proposed", "confirmed"]
    editor.press("z")
    assert editor.terms() == []


def test_a_counterpart_from_word_alignment_is_replaced_by_the_next_selection(review):
    corpus = plain_corpus(CLAUSE)
    rows = [Alignment(3, 5, 21, 29, 0.8), Alignment(5, 7, 30, 36, 0.9), Alignment(0, 2, 12, 20, 0.4)]
    model_suggests("p1", alignment=rows)
    editor = review(corpus)
    editor.select("zh", "动词短语")
    assert editor.terms() == [("动词短语", "verb phrase", "")]
    editor.press("Enter")
    expect(editor.page.locator("#hint")).to_contain_text("needs a category")
    editor.press("4")
    editor.select("zh", "主语")
    assert editor.terms()[0] == ("主语", "precedes", "Syn")
    editor.select("en", "subject")
    editor.accept()
    assert stored("p1") == [SUBJECT, PHRASE]


def test_with_no_model_or_termbase_a_lone_span_or_the_same_text_is_proposed(review):
    pair = ("HPSG里，语素有意义，语素也有读音。", "In HPSG a morpheme has both.", ("", "morpheme", "Mor"))
    editor = review(plain_corpus(pair))
    editor.select("zh", "语素")
    editor.select("zh", "语素", 1)
    editor.select("zh", "HPSG")
    editor.press("4")
    assert editor.terms() == [("HPSG", "HPSG", "Syn"), ("语素|语素", "morpheme", "Mor")]


def test_a_second_mention_joins_a_link_that_was_only_proposed(review):
    pair = ("借用的词叫作借词。", "It is borrowed.", ("借词", "", "Lex"), ("", "borrowed", "Lex"))
    editor = review(plain_corpus(pair))
    editor.select("zh", "借用")
    editor.click("zh", "借词", holding="Shift")
    assert editor.terms() == [("借用|借词", "borrowed", "Lex")]


def test_everything_by_keyboard(review):
    editor = review(plain_corpus(CLAUSE, TONE))
    editor.press("n")
    expect(editor.page.locator(".cursor")).to_have_text("主语")
    assert editor.text("zh") == CLAUSE[0]
    editor.press("Space", "4")
    assert editor.terms() == [("主语", "", "Syn")]
    editor.press("n", "ArrowRight", "Space")
    assert editor.terms() == [SUBJECT]

    editor.press("n", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    editor.press("n", "ArrowRight", "ArrowRight", "Control+Shift+ArrowRight", "Space")
    assert editor.terms() == [SUBJECT, PHRASE]

    editor.press("ArrowDown")
    steps = [("<", "verb"), (">", "verb phrase"), (",", "verb phras"), (".", "verb phrase"), ("{", "the verb phrase")]
    for key, text in [
        *steps,
        ("}", "verb phrase"),
        ("]", "erb phrase"),
        ("[", "verb phrase"),
        ("ArrowLeft", "subject"),
    ]:
        editor.press(key)
        assert editor.focus() == text

    editor.press("u", "e")
    assert [mark["link"] for mark in editor.marks()] == ["", "1", "∅", "1"]
    editor.press("l", "ArrowRight", "Space")
    assert editor.terms() == [("主语", "", "Syn"), ("动词短语", "subject", "Syn"), ("", "verb phrase", "Syn")]
    editor.press("z", "z", "z")
    assert editor.terms() == [SUBJECT, PHRASE]
    editor.press("Shift+z", "l", "Enter", "6")
    assert editor.terms() == [("主语", "subject", "Sem"), PHRASE]
    editor.press("Shift+x")
    assert editor.terms() == [("主语", "", "Sem"), PHRASE]
    editor.press("e", "ArrowRight", "x", "s")

    editor.shows("p2").press("b")
    editor.shows("p1").accept()
    assert [(term["text"], term.get("no_equivalent")) for term in pair_of("p1").revision.terms] == [("主语", True)]
    editor.shows("p2").press("?")
    expect(editor.page.get_by_role("dialog", name="Keys")).to_contain_text("Move the start by a word")


def test_everything_by_mouse(review):
    suggested = [("主语", "precedes", "Syn"), ("动词", "verb", "Syn"), ("短语", "phrase", "Syn")]
    editor = review(plain_corpus((*CLAUSE, *suggested), TONE))
    editor.select("zh", "动词短语")
    assert editor.terms() == [suggested[0], PHRASE]
    editor.button("End: one character right")
    editor.button("Start: one word left")
    assert editor.focus() == "在动词短语前"
    editor.button("Start: one word left")
    expect(editor.page.locator("#hint")).to_contain_text("in the way")
    editor.select("zh", "动词短语")

    editor.click("en", "precedes")
    editor.button("Remove this mark")
    editor.click("en", "ubject", times=2)
    editor.button("Semantics")
    assert editor.terms() == [("主语", "subject", "Sem"), PHRASE]

    editor.button("Link")
    editor.click("en", "verb")
    assert editor.terms() == [("主语", "subject|verb phrase", "Sem"), ("动词短语", "", "Syn")]
    editor.click("zh", "动词")
    editor.click("en", "verb", holding="Shift")
    editor.select("en", "The", holding="Shift")
    assert editor.terms()[1] == ("动词短语", "The|verb phrase", "Syn")
    editor.button("Undo")
    editor.button("Unlink")
    editor.button("No equivalent")
    editor.button("Reject: verb phrase")
    editor.button("Undo")
    editor.button("Redo")
    editor.button("Skip")
    editor.shows("p2").button("Back")
    editor.shows("p1").button("Accept and next")
    editor.saved()
    assert stored("p1") == [("主语", "subject", "Sem"), ("动词短语", "", "Syn")]


def test_hard_text_is_shown_as_it_is_and_marked_at_the_right_offsets(review):
    pairs = [
        *hard_text(),
        labelled("第一行\r\n有词缀。", "Line one\r\nhas an affix.", ("词缀", "affix", "Mor"), id="crlf"),
    ]
    plain_corpus(("无。", "None."), name="other")
    corpus = make_corpus([pair.with_spans([]) for pair in pairs])
    editor = review(corpus)
    codes = ["Pho", "Pal", "Lex", "Syn", "Mor"]
    for pair in pairs:
        editor.shows(pair.id)
        assert (editor.text("zh"), editor.text("en")) == (pair.zh, pair.en)
        while editor.marks():
            editor.press("ArrowRight", "x")
        for link in pair.links:
            editor.drag("zh", link.zh[0].start, link.zh[0].end)
            editor.drag("en", link.en[0].start, link.en[0].end)
            editor.press(str(codes.index(link.zh[0].category) + 1))
            for span in link.zh[1:]:
                editor.drag("zh", span.start, span.end, holding="Shift")
            editor.press("Escape")
        editor.accept()
    for pair, saved in zip(pairs, exported(corpus), strict=True):
        linked = [span for span in pair.spans if span.align_id]
        assert [span.place for span in saved.spans] == [span.place for span in linked]
        assert summary(saved.spans) == summary(linked)


def test_selections_and_boundaries_never_split_a_grapheme(review):
    editor = review(plain_corpus(("读nu\u0308\u030c和葛\U000e0100字", "x")))
    editor.select("zh", "n")
    texts = []
    for _ in range(3):
        editor.press(".")
        texts.append(editor.focus())
    assert texts == ["nu\u0308\u030c", "nu\u0308\u030c和", "nu\u0308\u030c和葛\U000e0100"]


def test_keys_are_ignored_while_composing_and_a_comment_stays_text(review):
    corpus = plain_corpus((*CLAUSE, SUBJECT), TONE)
    editor = review(corpus)
    page = editor.page
    page.dispatch_event(".stage", "keydown", {"key": "Enter", "isComposing": True})
    page.dispatch_event(".stage", "keydown", {"key": "s", "keyCode": 229})
    page.dispatch_event(".stage", "keydown", {"key": "Enter", "repeat": True})
    editor.press("ArrowRight", "Control+Space")
    assert (editor.key, editor.marks()[0]["status"]) == ("p1", "suggested")

    editor.press("f")
    page.keyboard.type("<img src=x onerror=alert(1)> 1 ")
    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": "zhuyu", "selectionStart": 5, "selectionEnd": 5})
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    session.send("Input.insertText", {"text": "主语"})
    expect(page.get_by_role("dialog")).to_be_visible()
    editor.press("Enter")
    editor.saved()
    page.reload()
    expect(page.locator(".flags")).to_contain_text("rui <img src=x onerror=alert(1)> 1 主语")
    assert not Revision.objects.exists()
    assert Person("lin", corpus).item("p1")["flags"][0]["author"] == "rui"
    page.get_by_role("button", name="Resolve").click()
    expect(page.locator(".flags")).to_have_count(0)


def test_a_confirmed_pair_is_suggested_on_the_next_item_although_that_was_prefetched(review):
    editor = review(plain_corpus(CLAUSE, ("主语可以省略。", "Subjects can be left out.")))
    editor.select("zh", "主语")
    editor.select("en", "subject")
    editor.press("4")
    editor.accept()
    expect(editor.shows("p2").page.locator(".stage mark.suggested")).to_have_text(["主语", "Subjects"])
    editor.click("zh", "主语")
    expect(editor.page.locator(".elsewhere li")).to_have_text(["subjectSyntax1"])


def test_history_shows_authors_and_differences_and_restores(review):
    corpus = plain_corpus(CLAUSE)
    lin = Person("lin", corpus)
    lin.save("p1", SUBJECT)
    lin.save("p1", PHRASE)
    editor = review(corpus, query="?state=reviewed")
    editor.press("h")
    entries = editor.page.locator(".history > li")
    expect(entries.first).to_contain_text("lin")
    expect(entries.first.locator(".differences li")).to_have_text(
        ["+动词短语verb phrase Syntax", "−主语subject Syntax"]
    )
    editor.button("Restore")
    editor.saved()
    assert stored("p1") == editor.terms() == [SUBJECT]
    assert [revision["author"] for revision in lin.history("p1")] == ["rui", "lin", "lin"]


@pytest.mark.parametrize(("key", "title"), [("f", "Flag this pair"), ("h", "History")])
def test_a_key_right_after_a_dialog_closes_opens_the_next(review, key, title):
    """The browser reports a closed dialog a frame late, and a quick key comes before that."""
    editor = review(plain_corpus(TONE))
    editor.press("h")
    editor.page.get_by_role("dialog").evaluate(
        """(dialog, key) => new Promise((reported) => {
          dialog.addEventListener("close", reported);
          dialog.close();
          document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        })""",
        key,
    )
    expect(editor.page.get_by_role("dialog", name=title)).to_be_visible()
    editor.press("Escape")
    expect(editor.page.locator("dialog")).to_have_count(0)
