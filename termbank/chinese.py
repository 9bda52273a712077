"""First guesses at a Chinese term's pinyin and traditional form, which editors can correct."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from opencc import OpenCC

from termbank.keys import has_han, search_key


def _table(entries: str) -> dict[str, str]:
    return {word: rest for word, _space, rest in (entry.strip().partition(" ") for entry in entries.split(","))}


# Readings that are usual in linguistics and that a general dictionary gets wrong. The leftmost and longest word wins,
# so some are here only to keep the next entry from matching across two words. Dictionaries do not show the
# tone sandhi of 不 and 一.
_READINGS = _table("""
    不 bù, 一 yī, 似 sì, 似的 shì de, 折 zhé, 龈 yín, 咽 yān, 脊 jǐ, 杠 gàng, 撇号 piě hào, 鹘 hú, 偏好 piān hào,
    调 diào, 声调 shēng diào, 语调 yǔ diào, 强调 qiáng diào, 协调 xié tiáo, 调整 tiáo zhěng, 调节 tiáo jié,
    调音 tiáo yīn,
    上声 shǎng shēng, 阴上 yīn shǎng, 阳上 yáng shǎng, 浊上 zhuó shǎng, 半上 bàn shǎng, 平上去 píng shǎng qù,
    切韵 qiè yùn, 反切 fǎn qiè, 叶音 xié yīn, 舌叶 shé yè, 塞音 sè yīn, 塞擦 sè cā, 舌头音 shé tóu yīn,
    转注 zhuǎn zhù, 转换 zhuǎn huàn, 传注 zhuàn zhù, 传递 chuán dì, 累增 lěi zēng, 读为 dú wéi, 行为 xíng wéi,
    重读 zhòng dú, 重叠 chóng dié, 重纽 chóng niǔ, 重韵 chóng yùn, 重文 chóng wén, 重言 chóng yán, 重动 chóng dòng,
    重写 chóng xiě, 重排 chóng pái, 重入 chóng rù, 重构 chóng gòu, 重设 chóng shè, 重铸 chóng zhù, 重析 chóng xī,
    多重 duō chóng, 双重 shuāng chóng, 三重 sān chóng, 轻重 qīng zhòng,
    长元音 cháng yuán yīn, 长辅音 cháng fǔ yīn, 长距离 cháng jù lí, 长被动 cháng bèi dòng, 音长 yīn cháng,
    词长 cí cháng, 句长 jù cháng,
    汉藏 hàn zàng, 藏文 zàng wén, 藏语 zàng yǔ, 藏缅 zàng miǎn, 乾嘉 qián jiā, 柏森 bó sēn, 佛源 fó yuán,
    冠词 guàn cí, 鼻冠 bí guàn, 对称 duì chèn, 差比 chā bǐ, 级差 jí chā, 可数 kě shǔ, 分叉 fēn chà, 馈给 kuì jǐ,
    接应 jiē yìng, 粘着 nián zhuó, 刻划 kè huà, 对校 duì jiào, 理校 lǐ jiào, 他校 tā jiào,
    理论 lǐ lùn, 论语言 lùn yǔ yán, 论语义 lùn yǔ yì, 论语法 lùn yǔ fǎ,
    得字 de zì, “得” “ de ”, 项目的 xiàng mù de, 的准则 de zhǔn zé,
    子 zǐ, 句子 jù zi, 面子 miàn zi, 叶子 yè zi, 驴子 lǘ zi, 例子 lì zi, 孩子 hái zi, 样子 yàng zi, 儿子 ér zi,
    鼻子 bí zi, 嗓子 sǎng zi
""")
# The same for traditional forms.
_TRADITIONAL = _table("""
    系词 繫詞, 系动 繫動, 递系 遞繫, 关系 關係, 音系 音系, 语系 語系, 体系 體系, 复声 複聲, 复指 複指, 复合 複合,
    合并 合併, 制图 製圖, 和制 和製, 借词 借詞, 转注 轉注, 前向 前向, 侗台 侗台, 台语 台語
""")
_TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_SYLLABLE = re.compile("[a-z\u0300-\u036f]+[1-5]?")


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(sorted(words, key=len, reverse=True))})")


_RESPELT = _any_of(_TRADITIONAL)


@cache
def _special() -> tuple[re.Pattern[str], dict[str, str]]:
    """The readings as a search key spells their words, so that they hold in both scripts."""
    readings = {search_key(word): reading for word, reading in _READINGS.items()}
    return _any_of(readings), readings


@cache
def _pypinyin() -> Any:
    """Its dictionaries are large, and a web process that only reads never needs them."""
    return import_module("pypinyin")


@cache
def _traditionaliser() -> Any:
    return OpenCC("s2t")


def pinyin_of(term: str) -> str:
    if not has_han(term):
        return ""
    library, (special, readings) = _pypinyin(), _special()
    syllables: list[str] = []
    for part in filter(None, special.split(search_key(term))):
        syllables += [readings[part]] if part in readings else library.lazy_pinyin(part, library.Style.TONE)
    return " ".join(" ".join(syllables).split())


def traditional_of(term: str) -> str:
    """The whole term is converted first, since a character's form depends on its neighbours."""
    characters = list(_traditionaliser().convert(term))
    for word in _RESPELT.finditer(term):
        characters[word.start() : word.end()] = _TRADITIONAL[word[0]]
    return "".join(characters)


def syllables_of(pinyin: str) -> list[tuple[str, str]]:
    """(letters, tone) for pinyin with marks, digits or neither. ü, v and u are one letter, as people type them."""
    syllables = []
    for syllable in _SYLLABLE.findall(unicodedata.normalize("NFKD", pinyin).lower()):
        letters = re.sub("[^a-z]", "", syllable).replace("v", "u")
        tone = "".join(_TONES.get(mark, mark) for mark in syllable if mark in _TONES or mark.isdigit())
        syllables.append((letters, tone[:1] or "5"))
    return syllables


def sort_key(pinyin: str) -> str:
    """Dictionary order, syllable by syllable and then by tone. Digits sort before letters in every collation."""
    return "".join(letters + tone for letters, tone in syllables_of(pinyin))
