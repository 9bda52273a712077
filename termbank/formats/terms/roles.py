"""What a column of a glossary can hold, and the headers that say so."""

import re
from functools import lru_cache

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from mcgnn.core.han import HAN
from mcgnn.core.pairs import SIDES
from termbank.keys import search_key

NONE = "none"
# Headers of columns of terms that name no language, and of another language's.
ORIGINAL, TRANSLATION, FOREIGN = "original", "translation", "foreign"

# A role without a language takes that of each cell's script.
LABELS: dict[str, StrOrPromise] = {
    NONE: _("Leave out"),
    "zh": _("Chinese term"),
    "en": _("English term"),
    "category": _("Category"),
    "definition": _("Definition"),
    "note": _("Note"),
    "context": _("Context"),
    "source": _("Source"),
    "admitted": _("Other admitted terms"),
    "deprecated": _("Deprecated terms"),
    "abbreviation": _("Abbreviation"),
    "state": _("State"),
    "part of speech": _("Part of speech"),
    "pinyin": _("Pinyin"),
    "traditional": _("Traditional form"),
    "id": _("Id"),
    "everyday": _("Everyday word"),
    "broader": _("Id of the broader concept"),
    "related": _("Ids of related concepts"),
    "language": _("Language code"),
    "term info": _("memoQ's Term_Info"),
}
_OF_EXPORTS: dict[str, StrOrPromise] = {
    "definition source": _("Source of the definition"),
    "context source": _("Source of the context"),
    "occurrences": _("Occurrences"),
    "fingerprint": _("Fingerprint"),
}
SIDED = ("admitted", "deprecated", "abbreviation", "definition", "context", "definition source", "context source")
EVERY = {*LABELS, *_OF_EXPORTS, *(f"{side} {role}" for side in SIDES for role in SIDED)}

_HEADERS = {
    ORIGINAL: "term terms word words headword entry expression phrase name text sentence segment src sourceterm"
    " sourcetext sourcestring originalterm originaltext 术语 词 词语 词汇 单词 词条 词目 名称 名词 文本 句子 原文 原词"
    " 源 源语 源语言 源文 源术语 专业术语 术语名称 名",
    TRANSLATION: "translations target tgt trg targetterm targettext targetstring equivalent rendering preferredterm"
    " preferredtranslation 译文 译名 译法 译词 翻译 对应词 目标语 目标语言 目标术语 推荐译法 建议译法 建议翻译 定名",
    "category": "categories subject subjects subjectfield subjectarea domain subdomain field topic discipline"
    " 类别 分类 范畴 领域 学科 所属学科 主题",
    "state": "status 状态",
    "pinyin": "拼音 汉语拼音",
    "admitted": "synonym synonyms variant variants alias aliases alternative alternatives"
    " 同义词 别名 别称 又称 又译 其他译法",
    "deprecated": "forbidden donotuse avoid 弃用 禁用 曾称",
    "abbreviation": "abbreviations abbr abbrev acronym shortform 缩写 简称 缩略语 缩略词 常用缩写 简写",
    "part of speech": "pos wordclass 词性",
    "definition": "definitions def meaning description explanation 定义 释义 解释 含义 描述",
    "definition source": "",
    "context": "example examples usageexample 例句 语境 示例 用例 上下文",
    "context source": "",
    "note": "notes comment comments remark remarks usage usagenote 备注 注释 说明 注 附注",
    "source": "sources reference references 来源 出处",
    "everyday": "",
    "broader": "",
    "related": "",
    "id": "cid",
    "language": "lang locale sourcelang targetlang sourcelanguage targetlanguage srclng tgtlng srclang tgtlang 语种",
    "term info": "",
    "occurrences": "count frequency 频次",
    "fingerprint": "",
    NONE: "no number index key page chapter date 序号 编号 页码 章节 日期",
}
_BY_KEY = {key: role for role, more in _HEADERS.items() for key in (role.replace(" ", ""), *more.split())}
_LANGUAGES = {
    "traditional": re.compile(r"\b(?:traditional|hant|tw|taiwan|hk|hong kong|cht)\b|繁体|正体|台湾"),
    "zh": re.compile(r"\b(?:chinese|mandarin|zh|zho|cn|chs)\b|中文|汉语(?!拼音)|简体|大陆|^[中汉](?=译|$)"),
    "en": re.compile(r"\b(?:english|en|eng)\b|英[文语]|^英(?=译|$)"),
}
_REGIONS = re.compile(
    r"\b(?:simplified|hans|prc|china|mainland|singapore|sg|united|states|kingdom|us|uk|gb|au|ca|australia|canada|in)\b"
)
_FOREIGN = re.compile(
    r"(?:french|german|spanish|italian|portuguese|dutch|russian|japanese|korean|vietnamese|latin)(?: .*)?"
    r"|(?:fr|de|es|it|pt|nl|ru|ja|jp|ko|vi)(?: [a-z]{2})?|(?:[法德俄日韩越]|西班牙|拉丁)[文语].{0,2}"
)


def label(role: str) -> str:
    side, _space, rest = role.partition(" ")
    if side in SIDES and rest:
        return f"{label(rest)} · {_('Chinese') if side == 'zh' else _('English')}"
    return str((LABELS | _OF_EXPORTS)[role])


@lru_cache(maxsize=1024)
def named_by(header: str) -> str:
    """A role, `ORIGINAL`, `TRANSLATION` or `FOREIGN`; or "" if unknown. A header may be in both languages."""
    if len(header) > 60:
        return ""
    whole = search_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    whole = " ".join(re.sub(r"[\W\d_]+", " ", whole).split())
    halves = [HAN.sub("", whole).strip(), "".join(HAN.findall(whole))]
    return next(filter(None, map(_named_by, [whole, *halves] if all(halves) else [whole])), "")


def _named_by(words: str) -> str:
    if _FOREIGN.fullmatch(words):
        return FOREIGN
    language = next((name for name, pattern in _LANGUAGES.items() if pattern.search(words)), "")
    if language:
        for pattern in (_LANGUAGES[language], _LANGUAGES["en" if language == "en" else "zh"], _REGIONS):
            words = pattern.sub("", words)
    key = words.replace(" ", "")
    role = _BY_KEY.get(key) or _BY_KEY.get(re.sub("^(?:entry|concept|term|术语)", "", key), "")
    if not language:
        return role
    if not key or role in (ORIGINAL, TRANSLATION) or key == "source":
        return language
    return f"{'en' if language == 'en' else 'zh'} {role}" if role in SIDED else role
