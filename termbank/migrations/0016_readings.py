"""Correct the pinyin and traditional forms that are still as release 0.1.0 guessed them."""

import re
from dataclasses import fields
from functools import cache
from importlib import import_module

from django.db import migrations
from opencc import OpenCC

from termbank import chinese
from termbank.db import search
from termbank.formats.terms.records import TermRecord
from termbank.keys import KEY_LENGTH, search_key

OLD_READINGS = {
    "上声": "shǎng shēng", "切韵": "qiè yùn", "反切": "fǎn qiè", "转注": "zhuǎn zhù", "重叠": "chóng dié",
    "重纽": "chóng niǔ", "重读": "zhòng dú", "长元音": "cháng yuán yīn", "长辅音": "cháng fǔ yīn", "音长": "yīn cháng",
    "塞音": "sè yīn", "塞擦": "sè cā", "对称": "duì chèn", "不": "bù", "一": "yī", "强调": "qiáng diào",
    "协调": "xié tiáo", "调整": "tiáo zhěng", "调节": "tiáo jié", "调音": "tiáo yīn", "调": "diào",
}  # fmt: skip


def old_pinyin(text):
    library, syllables = import_module("pypinyin"), []
    for part in filter(None, re.split(f"({'|'.join(OLD_READINGS)})", search_key(text))):
        syllables += [OLD_READINGS[part]] if part in OLD_READINGS else library.lazy_pinyin(part, library.Style.TONE)
    return " ".join(" ".join(syllables).split())


def correct(apps, schema_editor):
    terms, concepts, changes = (
        apps.get_model("termbank", name)._base_manager for name in ("Term", "Concept", "ConceptChange")
    )
    old_traditional = OpenCC("s2t").convert

    @cache
    def corrected(text, pinyin, traditional):
        new_pinyin, new_traditional = chinese.pinyin_of(text), chinese.traditional_of(text)
        return (
            new_pinyin if pinyin != new_pinyin and pinyin == old_pinyin(text) else pinyin,
            new_traditional if traditional == old_traditional(text) else traditional,
        )

    touched = set()
    for pk, concept, text, *stored in list(
        terms.filter(language="zh").values_list("pk", "concept", "text", "pinyin", "traditional")
    ):
        if list(new := corrected(text, *stored)) != stored:
            terms.filter(pk=pk).update(pinyin=new[0], traditional=new[1])
            touched.add(concept)
    names = [field.name for field in fields(TermRecord) if hasattr(terms.model, field.name)]
    for pk in touched:
        own = [TermRecord(**row) for row in terms.filter(concept=pk).order_by("pk").values(*names)]
        sort_key = chinese.sort_key(next(term.pinyin for term in own if term.language == "zh"))[:KEY_LENGTH]
        concepts.filter(pk=pk).update(search_text=search.concept_text(own), **({"sort_key": sort_key} if sort_key else {}))
    # Or else restoring a version would bring a wrong reading back, and the next edit would seem to have changed it.
    rewritten = {}
    for pk, record in changes.values_list("pk", "record").iterator():
        for term in (term for term in record["terms"] if term["language"] == "zh"):
            stored = term["pinyin"], term["traditional"]
            if (new := corrected(term["text"], *stored)) != stored:
                term["pinyin"], term["traditional"] = new
                rewritten[pk] = record
    for pk, record in rewritten.items():
        changes.filter(pk=pk).update(record=record)


class Migration(migrations.Migration):
    dependencies = [("termbank", "0015_revision_seconds")]

    operations = [migrations.RunPython(correct, migrations.RunPython.noop)]
