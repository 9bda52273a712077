// The work on one pair, as a pure function of what the reviewer did: reduce(work, action) gives the next work.
//
// `focus` is the id of the span that commands act on. `fresh` is a span that was just marked: the next selection on
// the other side becomes its counterpart. `cursor` is the keyboard's selection. `notice` says why an action did nothing.

import { withProposal } from "./proposals.js";
import * as list from "./spans.js";
import { other, overlap, samePlace, textOf } from "./text.js";

const UNDO_DEPTH = 100;
const CALM = { fresh: null, cursor: null, linking: null };

export function begin(pair) {
  const spans = pair.opinions.length
    ? common(pair.opinions)
    : list.fromTerms([pair.terms, "confirmed"], [pair.suggestions, "suggested"]);
  return { pair, spans, past: [], future: [], focus: null, notice: "", comment: "", ...CALM };
}

/** A curator starts from what all opinions share. */
function common(opinions) {
  const [first, ...rest] = opinions.map(({ terms }) => list.groupsOf(list.fromTerms([terms, "confirmed"])));
  const shared = (group) => rest.every((groups) => groups.map(list.signature).includes(list.signature(group)));
  return list.tidy(first.filter(shared).flat());
}

export const focused = (work) => work.spans.find((span) => span.id === work.focus);
export const isEdited = (work) => work.past.length > 0;

/** The span in focus has no counterpart, and nobody has said that there is none. */
export function wants(work) {
  const span = focused(work);
  return Boolean(span) && !span.noEquivalent && !list.isLinked(work.spans, span);
}

export function reduce(work, action) {
  const span = focused(work);
  const quiet = work.notice && action.type !== "propose" ? { ...work, notice: "" } : work;
  if (action.type in MOVES) return MOVES[action.type](quiet, action, span);
  if (!work.pair.editable) return { ...work, notice: "readOnly" };
  if (action.type in EDITS) return EDITS[action.type](quiet, action, span);
  const target = action.id ? work.spans.find(({ id }) => id === action.id) : span;
  return target ? SPAN_EDITS[action.type](quiet, action, target) : { ...work, notice: "chooseTerm" };
}

/** One step that undo takes back. */
function edited(work, spans, change = {}) {
  const next = { ...work, ...CALM, ...change };
  if (JSON.stringify(spans) === JSON.stringify(work.spans)) return next;
  return { ...next, spans, past: [...work.past.slice(-UNDO_DEPTH), work.spans], future: [] };
}

const MOVES = {
  focus: (work, { id }, span) => {
    const from = work.linking && work.spans.find((each) => each.id === work.linking);
    return from ? EDITS.link(work, { id }, from) : { ...work, ...(id === span?.id ? {} : CALM), focus: id };
  },

  /** Left and right: the cursor goes to the next word, or else the focus to the next span. */
  step: (work, { by }, span) => {
    if (work.cursor) {
      const { side, start, end } = work.cursor;
      const { words } = textOf(work.pair, side);
      const word = by > 0 ? words.find((each) => each.end > end) : words.findLast((each) => each.start < start);
      return word ? { ...work, cursor: list.placeOf(word) } : work;
    }
    const at = span ? work.spans.indexOf(span) + by : Math.min(by, 0);
    return { ...work, fresh: null, focus: work.spans.at(at % work.spans.length)?.id ?? null };
  },

  /** Up and down: to the other side, at the counterpart if there is one. */
  cross: (work, action, span) => {
    if (work.cursor) return { ...work, cursor: wordAcross(work, work.cursor) ?? work.cursor };
    const far = work.spans.filter((each) => each.side === (span ? other(span.side) : "zh"));
    const target = (span && list.counterpartsOf(work.spans, span)[0]) ?? far[0] ?? span;
    return { ...work, focus: target?.id ?? null };
  },

  escape: (work) =>
    work.cursor || work.linking ? { ...work, ...CALM, fresh: work.fresh } : { ...work, ...CALM, focus: null },
  comment: (work, { text }) => ({ ...work, comment: text }),
  notice: (work, { notice, id = work.focus }) => ({ ...work, ...CALM, notice, focus: id }),
};

const EDITS = {
  /** Show the keyboard's cursor: across from a span that wants a counterpart, and otherwise after the focus. */
  cursor: (work, action, span) => {
    const free = (side) => textOf(work.pair, side).words.filter((w) => !work.spans.some((each) => overlap(each, w)));
    const words = free(span?.side ?? "zh");
    const word =
      work.linking || wants(work)
        ? wordAcross(work, span)
        : (words.find((w) => w.start >= (span?.end ?? 0)) ?? words[0]);
    const anywhere = textOf(work.pair, "zh").words[0] ?? textOf(work.pair, "en").words[0];
    return { ...work, cursor: list.placeOf(word ?? anywhere) };
  },

  /** Text was selected. It resizes the span under it, gives the fresh span its counterpart, or starts a new term. */
  select: (work, { range, extend }) => {
    const [under] = work.spans.filter((each) => overlap(each, range));
    const host = work.spans.find(
      ({ id }) => id === (work.linking ?? (extend || wants(work) ? work.focus : work.fresh)),
    );
    if (host && under?.group !== host.group) {
      if (extend || work.linking) return counterpart(work, work.spans, host, range);
      const isFree = !under || !list.isLinked(work.spans, under) || !list.isLinked(work.spans, host);
      if (host.side !== range.side && isFree) return counterpart(work, withoutProposal(work.spans, host), host, range);
    }
    if (under) return resized(work, under, range);
    const [spans, id] = list.added(work.spans, range);
    return edited(work, spans, { focus: id, fresh: id, asking: { id, ...list.placeOf(range) } });
  },

  /** The answer to `asking`. It belongs to the gesture that asked, so it is no undo step of its own. */
  propose: (work, { asked, ...hints }) => {
    const span = work.spans.find((each) => each.id === asked.id && samePlace(each, asked));
    if (!span || span.noEquivalent) return work;
    return { ...work, spans: withProposal(work.pair, work.spans, span, hints) };
  },

  resize: (work, { edge, by, unit }, span) => {
    const from = work.cursor ?? span;
    if (!from) return { ...work, notice: "chooseTerm" };
    const range = textOf(work.pair, from.side).resized(from, edge, by, unit);
    if (!range) return work;
    if (work.cursor) return { ...work, cursor: range };
    if (work.spans.some((each) => each !== span && overlap(each, range))) return { ...work, notice: "blocked" };
    return resized(work, span, range);
  },

  category: (work, { code }, span = work.spans.find((each) => !each.category)) => {
    if (!span) return { ...work, notice: "chooseTerm" };
    const spans = list.groupChanged(work.spans, span, { category: code, chosen: true });
    const fresh = work.fresh === span.id ? work.fresh : null;
    return edited(work, fresh ? spans : list.confirmed(spans, span), { focus: span.id, fresh });
  },

  /** With no target, start or finish choosing one. A target in the same link leaves it. */
  link: (work, { id }, span) => {
    if (!span) return { ...work, notice: "chooseTerm" };
    if (!id && !work.linking) {
      const far = work.spans.filter((each) => each.side !== span.side && each.group !== span.group);
      const first = far.find((each) => !list.isLinked(work.spans, each)) ?? far[0];
      return { ...work, ...CALM, linking: span.id, focus: (first ?? span).id };
    }
    const from = id ? span : work.spans.find((each) => each.id === work.linking);
    const target = work.spans.find((each) => each.id === (id ?? span.id));
    if (target.id === from.id) return { ...work, ...CALM, focus: from.id };
    if (target.group === from.group) return SPAN_EDITS.unlink(work, { focus: from.id }, target);
    const replaces = work.fresh === from.id && target.side !== from.side;
    const rest = replaces ? withoutProposal(work.spans, from) : work.spans;
    return joined(work, rest, from, target);
  },

  /** Replace everything with a stored version. An unfinished one leaves the other suggestions open. */
  load: (work, { terms, state }) => {
    const open =
      state === "reviewed" ? [] : work.pair.suggestions.filter((s) => !terms.some((term) => overlap(s, term)));
    return edited(work, list.tidy(list.fromTerms([terms, "confirmed"], [open, "suggested"])), { focus: null });
  },

  /** Take one term pair from a stored version, in place of whatever it overlaps. */
  take: (work, { group }) => {
    let spans = list.tidy(work.spans.filter((span) => !group.some((each) => overlap(each, span))));
    const shared = list.unusedId(spans);
    for (const { category, noEquivalent, ...range } of group) {
      [spans] = list.added(spans, range, { category, noEquivalent, group: shared });
    }
    return edited(work, spans, { focus: shared });
  },

  /** A batch was undone. Its term pair is again as in `before`, unless it has been edited since it was as in `after`. */
  takeBack: (work, { before, after, group }) => {
    if (JSON.stringify(work.spans) === JSON.stringify(after) && JSON.stringify(work.past.at(-1)) === JSON.stringify(before))
      return { ...work, ...CALM, spans: before, past: work.past.slice(0, -1) };
    const [was, became] = [before, after].map((spans) => spans.filter((span) => span.group === group));
    const there = work.spans.filter((span) => was.some((each) => overlap(each, span)));
    if (list.signature(there) !== list.signature(became)) return work;
    let spans = work.spans.filter((span) => !there.includes(span));
    const shared = list.unusedId(spans);
    for (const { id, ...span } of was) [spans] = list.added(spans, span, { ...span, group: shared });
    return edited(work, list.tidy(spans));
  },

  undo: (work) => travel(work, "past", "future"),
  redo: (work) => travel(work, "future", "past"),
};

const SPAN_EDITS = {
  accept: (work, action, span) =>
    span.category
      ? edited(work, list.confirmed(work.spans, span))
      : { ...work, focus: span.id, notice: "chooseCategory" },

  reject: (work, action, span) => {
    const spans = withoutProposal(work.spans, span).filter((each) => each.group !== span.group);
    const next = spans.find((each) => each.side === span.side && each.start > span.start);
    return edited(work, spans, { focus: action.id ? null : (next?.id ?? null) });
  },

  /** Only this span goes. A counterpart that is left alone waits for a new one. */
  remove: (work, action, span) => {
    const spans = list.tidy(list.confirmed(work.spans, span).filter((each) => each.id !== span.id));
    const left = spans.find((each) => each.group === span.group);
    return edited(work, spans, {
      focus: left?.id ?? null,
      fresh: left && !list.isLinked(spans, left) ? left.id : null,
    });
  },

  unlink: (work, { focus }, span) => {
    const rest = work.fresh === span.id ? withoutProposal(work.spans, span) : work.spans;
    const spans = list.changed(list.confirmed(rest, span), span.id, { group: list.unusedId(rest) });
    return edited(work, list.tidy(spans), { focus: focus ?? span.id });
  },

  noEquivalent: (work, action, span) => {
    const rest = list.confirmed(withoutProposal(work.spans, span), span);
    const change = { group: list.unusedId(rest), noEquivalent: !span.noEquivalent };
    return edited(work, list.tidy(list.changed(rest, span.id, change)), { focus: span.id });
  },
};

function resized(work, span, range) {
  const guessed = (each) => each.group === span.group && each.side !== span.side && each.status !== "confirmed";
  const open = new Set(work.spans.filter(guessed).map(({ id }) => id));
  const moved = list.confirmed(list.stretched(work.pair, work.spans, span, range), span);
  if (samePlace(span, range) && list.isLinked(moved, span)) return edited(work, moved, { focus: span.id });
  // A counterpart that nobody confirmed may need new bounds too, so it stays open to a proposal.
  const spans = moved.map((each) => (open.has(each.id) ? { ...each, status: "proposed", before: undefined } : each));
  const fresh = !list.isLinked(spans, span) || work.fresh === span.id ? span.id : null;
  return edited(work, spans, { focus: span.id, fresh, asking: { id: span.id, ...list.placeOf(range) } });
}

/** Make the text at `range` a member of the host's link. */
function counterpart(work, spans, host, range) {
  const [under] = spans.filter((each) => overlap(each, range));
  const [next, id] = under ? [list.stretched(work.pair, spans, under, range), under.id] : list.added(spans, range);
  const target = next.find((each) => each.id === id);
  const from = next.find((each) => each.id === host.id);
  return from && from !== target ? joined(work, next, from, target) : { ...work, notice: "otherSide" };
}

function joined(work, spans, from, target) {
  if (!spans.some(({ id }) => id === target.id)) return work;
  const join = !list.isLinked(spans, from) && from.side === target.side;
  const result = list.linked(spans, from, target, { join });
  const now = result.find(({ id }) => id === from.id);
  if (!list.isLinked(result, now)) return { ...work, notice: "otherSide" };
  return edited(work, list.confirmed(result, now), { focus: from.id });
}

/** Drop the counterpart that was proposed for a span. One that was there before goes back to what it was. */
function withoutProposal(spans, span) {
  const isProposal = (each) => each.group === span.group && each.id !== span.id && each.status === "proposed";
  const back = (each) => (each.before ? [{ ...each.before, ...list.placeOf(each), group: list.unusedId(spans) }] : []);
  return list.tidy(spans.flatMap((each) => (isProposal(each) ? back(each) : [each])));
}

function wordAcross(work, range) {
  const far = textOf(work.pair, other(range.side));
  const at = (range.start / textOf(work.pair, range.side).length) * far.length;
  const word = far.words.find((each) => each.end > at) ?? far.words.at(-1);
  return word && list.placeOf(word);
}

function travel(work, from, to) {
  if (!work[from].length) return work;
  return {
    ...work,
    ...CALM,
    spans: work[from].at(-1),
    [from]: work[from].slice(0, -1),
    [to]: [...work[to], work.spans],
  };
}
