"""The words that glossaries use for states, statuses and parts of speech."""

import re
from collections.abc import Mapping

from termbank.formats.columns import header_key
from termbank.formats.terms.records import ABBREVIATION, ADMITTED, APPROVED, DEPRECATED, OBSOLETE, PREFERRED, PROPOSED

_XML_NAME = re.compile("[^A-Za-z0-9_.\u4e00-\u9fa5-]")


def _table(words: Mapping[str, str]) -> dict[str, str]:
    return {word: value for value, listed in words.items() for word in [value, *listed.split()]}


_STATES = _table(
    {
        APPROVED: "accepted confirmed final finalized reviewed validated 已批准 批准 已审定 审定 已审核 已确认 通过",
        PROPOSED: "draft new pending candidate unapproved unprocessed unreviewed provisionallyprocessed"
        " 待审 待审定 待审核 待定 未审核 草稿 候选 提议 已提议 建议",
        OBSOLETE: "archived rejected retired withdrawn 废弃 已废弃 废止 作废 过时 已过时",
    }
)
_STATUSES = _table(
    {
        PREFERRED: "preferredterm standardized standardizedterm recommended 首选 优选 推荐 规范",
        ADMITTED: "admittedterm allowed permitted 许用 可用 允许",
        DEPRECATED: "deprecatedterm superseded supersededterm obsolete forbidden notrecommended donotuse"
        " 弃用 禁用 拒用 不推荐",
    }
)
_PARTS_OF_SPEECH = _table(
    {
        "noun": "n np propernoun nounphrase 名 名词",
        "verb": "v vt vi 动 动词",
        "adjective": "a adj 形 形容词",
        "adverb": "adv 副 副词",
    }
)
_SHORT_FORMS = {"abbreviation", "abbreviatedform", "acronym", "initialism", "shortform", "缩写", "缩略语", "简称"}
_ANSWERS = dict.fromkeys(("1", "true", "yes", "是"), True) | dict.fromkeys(("0", "false", "no", "否"), False)


def state(word: str) -> str | None:
    return _STATES.get(header_key(word))


def status(word: str) -> str | None:
    return _STATUSES.get(header_key(word).removesuffix("admnsts"))


def part_of_speech(word: str) -> str:
    return _PARTS_OF_SPEECH.get(header_key(word), "other") if word.strip() else ""


def kind(word: str) -> str:
    return ABBREVIATION if header_key(word) in _SHORT_FORMS else ""


def yes_or_no(word: str) -> bool | None:
    return _ANSWERS.get(word.strip().lower())


def uid(given: str) -> str:
    """An id that TBX can hold. Those that it already can stay as they are."""
    name = _XML_NAME.sub(lambda found: f"_{ord(found[0]):x}", given.strip())[:200]
    return f"c{name}" if re.match("[0-9.-]", name) else name
