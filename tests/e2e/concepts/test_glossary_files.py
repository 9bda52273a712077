from django.urls import reverse
from playwright.sync_api import expect

from termbank.formats.terms.records import Passage
from tests.support.corpora import INPUTS, run_jobs
from tests.support.glossaries import rows_of, saved
from tests.support.terms import add, change, concepts, export_terms


def preview(visit, user, name, content):
    page = visit(user, reverse("terms-import"))
    page.get_by_label("Glossary", exact=True).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Preview").click()
    return page


def finish(page, button):
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/jobs/**")
    run_jobs()


def test_columns_marks_and_categories_are_chosen_in_the_preview_and_the_import_is_undone(visit, administrator):
    content = "母音,元音/元音素,vowel,语音\n子音,辅音,consonant,语音".encode()
    page = preview(visit, administrator, "taiwan.csv", content)
    expect(page.get_by_role("alert")).to_contain_text("could each hold the Chinese terms")
    page.get_by_label("2", exact=True).select_option("zh")
    expect(page.locator("td[lang=zh]").first).to_have_text("母音 · 元音 · 元音素")
    page.get_by_label("1", exact=True).select_option("none")
    expect(page.locator("td[lang=zh]").first).to_have_text("元音 · 元音素")
    page.get_by_label("/", exact=True).select_option("no")
    expect(page.locator("td[lang=zh]").first).to_have_text("元音/元音素")
    page.get_by_label("语音", exact=True).select_option("Pho")
    expect(page.locator("mark").first).to_have_text("Phonology")
    finish(page, "Import")
    assert concepts()["元音/元音素 / vowel"].categories == ("Pho",)
    page.goto(reverse("terms-import"))
    page.get_by_role("link", name="Undo this import").click()
    expect(page.get_by_role("heading", name="Concepts that will be deleted: 2")).to_be_visible()
    finish(page, "Undo the import")
    assert not concepts()


def test_a_sheet_is_left_out_until_it_is_chosen(visit, administrator):
    page = preview(visit, administrator, "terms.xlsx", (INPUTS / "glossaries/merged-cells.xlsx").read_bytes())
    expect(page.locator(".report")).to_contain_text("Concepts added: 3")
    page.get_by_label("修订记录").check()
    expect(page.get_by_role("alert")).to_contain_text("修订记录: no column holds Chinese terms")
    page.locator("#column-1-1").select_option("zh")
    expect(page.locator(".report")).to_contain_text("Concepts added: 5")


def test_edits_in_an_export_are_shown_old_beside_new_and_applied(visit, administrator):
    initial = add("声母", "initial", definitions=(Passage("en", "A vowel."),))
    rows = rows_of(export_terms("xlsx"))
    rows["声母"] |= {"en definition": "A consonant.", "note": "Theirs."}
    change(initial, note="Ours.")
    page = preview(visit, administrator, "termbase.csv", saved(rows).encode())
    expect(page.get_by_role("row", name="A vowel. A consonant. will be applied")).to_be_visible()
    expect(page.get_by_role("row", name="Ours. Theirs. conflict")).to_be_visible()
    finish(page, "Import")
    concept = concepts()["声母 / initial"]
    assert (concept.definitions[0].text, concept.note) == ("A consonant.", "Ours.")
