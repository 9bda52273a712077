"""The reducer, run in the browser on seeded random actions and judged by the server's own rules."""

import json
import random

from mcgnn.core import pairs as core
from mcgnn.core.validation import validate
from tests.support.corpora import hard_text
from tests.support.reviewing import Person

PLAIN = ["accept", "reject", "remove", "unlink", "noEquivalent", "link", "cursor", "cross", "escape", "undo", "redo"]

PLAY = """async (games) => {
  const { begin, reduce } = await import("/static/js/editor/reducer.js");
  const { submission } = await import("/static/js/editor/saves.js");
  const { textOf } = await import("/static/js/editor/text.js");
  const freeze = (value) => (value && typeof value === "object" && !Object.isFrozen(value)
    && Object.values(Object.freeze(value)).forEach(freeze), value);
  return games.map(([pair, actions]) => {
    let work = freeze(begin(pair));
    const steps = actions.map(({ nth, range, known, ...action }) => {
      if (nth !== undefined) action.id = work.spans[nth % work.spans.length]?.id;
      if (range) action.range = work.cursor ?? textOf(pair, range[0]).snap(range[1], range[2]);
      if ((range && !action.range) || (nth !== undefined && !action.id)) return [];
      const { asking, ...next } = reduce(work, action);
      const answer = { category: "Sem", renderings: pair.suggestions.filter((s) => known && s.side !== asking?.side) };
      work = freeze(asking ? reduce(freeze(next), { type: "propose", asked: asking, known: answer }) : next);
      return submission(work, true).terms;
    });
    while (work.past.length) work = reduce(work, { type: "undo" });
    return { steps, undone: JSON.stringify(work.spans) === JSON.stringify(begin(pair).spans) };
  });
}"""


def any_action(chance, pair):
    side = chance.choice(core.SIDES)
    start = chance.randrange(len(pair.text(side)))
    selection = {"type": "select", "range": [side, start, start + chance.randint(1, 8)]}
    edge = {"edge": chance.choice(["start", "end"]), "unit": chance.choice(["word", "character"])}
    return chance.choice(
        [
            *[{"type": chance.choice(PLAIN)} for _ in range(3)],
            {"type": chance.choice(["focus", "link"]), "nth": chance.randrange(9)},
            {"type": chance.choice(["resize", "step"]), "by": chance.choice([-1, 1]), **edge},
            {"type": "category", "code": chance.choice(["Pho", "Syn"])},
            {**selection, "known": True},
            {**selection, "extend": chance.random() < 0.3},
        ]
    )


def test_no_sequence_of_actions_makes_an_annotation_that_the_server_would_refuse(corpus, review):
    chance, lin = random.Random(4), Person("lin", corpus)
    items = {
        pair.id: lin.item(pair.id) | {"alignment": [[0, 2, 0, 9, 0.9], [2, 5, 4, 18, 0.5]]} for pair in hard_text()
    }
    pairs = hard_text() * 12
    games = [(items[pair.id], [any_action(chance, pair) for _ in range(40)]) for pair in pairs]
    results = review(corpus).page.evaluate(
        f"(games) => ({PLAY})(JSON.parse(games)).then(JSON.stringify)", json.dumps(games)
    )
    for pair, result in zip(pairs, json.loads(results), strict=True):
        assert result["undone"]
        for terms in result["steps"]:
            annotated = pair.with_spans(core.Span(**term) for term in terms)
            validate(annotated)
            assert all(len({span.category for span in link.spans}) == 1 for link in annotated.links)
