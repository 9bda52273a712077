"""The five steps as an editor walks them, on a real server and worker. benchmarks/deliver/walk.py is its long twin."""

import json

from tests.e2e.test_journey import create_administrator
from tests.support.checking import BOOK, lines_of, sheets, table_of
from tests.support.processes import Installation
from tests.support.walking import Walk

TERMS = {"morpheme", "glide", "vowel"}


def test_from_a_file_to_the_three_deliverables(browser, tmp_path):
    lines = (json.dumps({"zh": zh, "en": en, "section": section}) + "\n" for section, zh, en in BOOK)
    (tmp_path / "book.jsonl").write_text("".join(lines), encoding="utf-8")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    with Installation(tmp_path / "home", **offline).serving() as server, browser.new_context() as context:
        walk = Walk(context.new_page())
        create_administrator(walk.page, server)
        walk.bring_in([tmp_path / "book.jsonl"], "book")
        accepted = walk.choose_terms(lambda _zh, en: en in TERMS, most=8)
        walk.define(accepted)
        decided = walk.check()
        files = walk.deliver()

    entries = {row[2]: row for row in table_of(files["glossary"])[1:] if len(row) > 1}
    assert set(entries) == TERMS
    assert entries["morpheme"][0] == "语素" and entries["morpheme"][3].startswith(
        "语素是最小的有意义的单位。\nA morpheme is"
    )
    assert ("1.2", "morpheme", "词素", "语素") in [row[:4] for row in sheets(files["findings"])["Findings"]]
    assert ("index 1", "vowel 元音 2, 2.1") in lines_of(files["index"])
    assert (walk.gestures["Define"], walk.gestures["Check"], walk.gestures["Deliver"]) == (1 + accepted, 2 + decided, 3)
