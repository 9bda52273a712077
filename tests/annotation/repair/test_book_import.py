import pytest
from django.core.management import call_command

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


def test_what_cannot_be_aligned_is_refused_before_any_model_is_loaded(monkeypatch):
    monkeypatch.setenv("MCGNN_ALIGNER", "/no/such/folder")
    with pytest.raises(InputError, match="each text needs its translation"):
        imported({"书.md": ZH, "续.md": ZH, "book.md": EN})
    with pytest.raises(InputError, match="encrypted"):
        imported({"书.docx": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "book.md": EN}, texts=True)
    with pytest.raises(InputError, match="more than 20000 characters"):
        imported({"书.md": "字" * 20_001, "book.md": EN})
