"""An editor who goes down a corpus's Terms page and decides each row by a file's labels.

It calls the services that the page calls, so it runs inside the product: import it once Django is set up.
"""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from annotation.terms import decisions, describing, rows
from annotation.terms.describing import Row, RowTerm
from mcgnn.core.metrics import couples
from mcgnn.core.pairs import SIDES, Pair
from termbank.keys import term_key
from termbank.models import Corpus, User
from termbank.models.decisions import Decision


@dataclass
class Effort:
    """A gesture is a click or a key press: one decides a row, one sets its category and one unticks a term."""

    accepted: int = 0
    rejected: int = 0
    gestures: int = 0


class Editor:
    def __init__(self, labelled: Iterable[Pair], corpus: Corpus, user: User) -> None:
        self.corpus, self.user, self.effort = corpus, user, Effort()
        self.labels: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for pair in labelled:
            for zh, en in couples(pair):
                self.labels[decisions.keys_of(zh.text, en.text)][zh.category] += 1
            for span in pair.spans:
                key = term_key(span.side, span.text)
                self.labels[(key, "") if span.side == "zh" else ("", key)][span.category] += 1

    def decide(self, count: int) -> Effort:
        """The best so many rows, each once."""
        after: int | None = 0
        seen: set[int] = set()
        while after is not None and len(seen) < count:
            groups, after = rows.open_groups(self.corpus, rows.Selection(), after)
            for row in describing.offered(groups):
                if len(seen) < count and row.pairs[0].row not in seen:
                    seen.add(row.pairs[0].row)
                    self.decide_row(row)
        return self.effort

    def decide_row(self, row: Row) -> None:
        """Accept it if the labels link its headwords, without the ticked terms that they link to none of the rest."""
        zh, en = ([term for term in row.terms if term.ticked and term.side == side] for side in SIDES)
        heads = (zh[0].key if zh else "", en[0].key if en else "")
        self.effort.gestures += 1
        if heads not in self.labels:
            self._reject(row, zh + en)
            return
        linked = {term for both in product(zh, en) if (both[0].key, both[1].key) in self.labels for term in both}
        others = [term for term in zh[1:] + en[1:] if term in linked]
        [(category, _count)] = self.labels[heads].most_common(1)
        decision = self._decision(Decision.Action.ACCEPT, zh[0].text if zh else "", en[0].text if en else "")
        decision.category = category
        decision.others = [{"side": term.side, "text": term.text, "kind": term.kind} for term in others]
        decisions.accept(decision, [(pair.zh_key, pair.en_key) for pair in row.pairs])
        self.effort.accepted += 1
        self.effort.gestures += (category != row.category) + len(zh[1:] + en[1:]) - len(others)

    def _reject(self, row: Row, ticked: Sequence[RowTerm]) -> None:
        """A rejection takes every ticked pair, so a variant that the labels bear out is unticked first."""
        keys = {"", *(term.key for term in ticked)}
        for pair in row.pairs:
            if (pair.zh_key, pair.en_key) in self.labels and {pair.zh_key, pair.en_key} <= keys:
                self.effort.gestures += 1
            elif {pair.zh_key, pair.en_key} <= keys:
                decisions.reject(self._decision(Decision.Action.REJECT, pair.zh, pair.en))
        self.effort.rejected += 1

    def _decision(self, action: str, zh: str, en: str) -> Decision:
        return Decision(change_set=uuid.uuid4(), corpus=self.corpus, author=self.user, action=action, zh=zh, en=en)
