import pytest
from django.core.management import call_command

from annotation.repair import aligning
from mcgnn.alignment.texts import Aligned
from mcgnn.core.errors import InputError
from termbank.models import Corpus, Pair
from tests.support.corpora import exported
from tests.support.files import imported
from tests.support.models import tiny_encoder

pytestmark = pytest.mark.django_db(transaction=True)

ZH = "# 音系\n\n声调能区别意义。元音都是浊音。\n\n# 句法\n\n主语在前。\n"
EN = "# Phonology\n\nTones tell words apart. Vowels are voiced.\n\n# Syntax\n\nThe subject is first.\n"


def test_two_texts_go_in_whole_whichever_is_named_first(tmp_path, monkeypatch):
    monkeypatch.setenv("MCGNN_ALIGNER", str(tiny_encoder(tmp_path)))
    (tmp_path / "书.md").write_text(ZH, encoding="gb18030")
    (tmp_path / "book.md").write_text(EN, encoding="utf-16")
    call_command("import_corpus", tmp_path / "book.md", "--translation", tmp_path / "书.md", "--corpus", "book")
    pairs = exported(Corpus.objects.get())
    for side, text in (("zh", ZH), ("en", EN)):
        assert "".join("".join(pair.text(side) for pair in pairs).split()) == "".join(text.replace("#", "").split())
    assert not Pair.objects.filter(alignment_score=None).exists()


def test_chapters_become_documents():
    headings = [("书名", 1), ("音系", 2), ("声调", 3), ("正文。", 0), ("练习", 2), ("练习", 2)]
    pairs = aligning._source("书.docx", [Aligned(zh, "en", level, 1) for zh, level in headings]).pairs
    assert [pair.document for pair in pairs] == ["书 / 书名", *["书 / 音系"] * 3, "书 / 练习", "书 / 练习 (2)"]
    assert [pair.extra.get("heading", 0) for pair in pairs] == [level for _zh, level in headings]


def test_what_cannot_be_aligned_is_refused_before_any_model_is_loaded(monkeypatch):
    monkeypatch.setenv("MCGNN_ALIGNER", "/no/such/folder")
    with pytest.raises(InputError, match="each text needs its translation"):
        imported({"书.md": ZH})
    assert "more than 20000 characters" in imported({"书.md": "字" * 20_001, "book.md": EN}).message
