"""A made-up book on beekeeping, of which the starter knows nothing."""

import random

from mcgnn.core.pairs import Pair

TERMS = {"蜂王浆": "royal jelly", "巢础": "comb foundation", "隔王板": "queen excluder", "蜂胶": "propolis"}
THINGS = {"房子": "house", "钱": "money", "学校": "school", "城市": "city", "朋友": "friend", "汽车": "car"}
_FRAMES = [
    ("{0}比{1}重要。", "The {0} is more important than the {1}."),
    ("我们在{1}里找到了{0}。", "We found the {0} in the {1}."),
    ("他们需要{0}，也需要{1}。", "They need the {0}, and they need the {1}."),
    ("这是{1}的{0}。", "This is the {0} of the {1}."),
    ("如果没有{1}，就没有{0}。", "If there is no {1}, there is no {0}."),
]


def book(count=80, seed=0):
    chance = random.Random(seed)
    pairs = []
    for _ in range(count):
        (zh, en), term = chance.choice(_FRAMES), chance.choice(list(TERMS.items()))
        thing = chance.choice(list(THINGS.items()))
        pairs.append(Pair(zh.format(term[0], thing[0]), en.format(term[1], thing[1]), labelled=False))
    return pairs
