// Lists of spans, as the editor holds them. Every function returns a new list.
//
// A span is { id, side, start, end, category, group, status, noEquivalent, source, confidence }. Spans with the same
// `group` are one term pair. `status` is "suggested" (by a suggester), "proposed" (as a counterpart) or "confirmed".

import { other, overlap, samePlace, textAt, textOf } from "./text.js";

export const placeOf = ({ side, start, end }) => ({ side, start, end });
export const groupOf = (spans, span) => spans.filter((each) => each.group === span.group);
export const counterpartsOf = (spans, span) => groupOf(spans, span).filter((each) => each.side !== span.side);
export const isLinked = (spans, span) => counterpartsOf(spans, span).length > 0;
export const unusedId = (spans) => spans.reduce((most, span) => Math.max(most, span.id, span.group), 0) + 1;

const inOrder = (a, b) => (a.side === b.side ? a.start - b.start : a.side === "zh" ? -1 : 1);

/** From the API's terms. Each entry of `lists` is [terms, status]. */
export function fromTerms(...lists) {
  const spans = [];
  for (const [terms, status] of lists) {
    const groups = new Map();
    for (const term of terms) {
      const id = spans.length + 1;
      if (term.align_id && !groups.has(term.align_id)) groups.set(term.align_id, id);
      const confidences = [term.confidence, term.link_confidence].filter((value) => value != null);
      spans.push({
        ...placeOf(term),
        id,
        group: groups.get(term.align_id) ?? id,
        category: term.category,
        status,
        noEquivalent: Boolean(term.no_equivalent),
        source: term.source ?? "",
        confidence: confidences.length ? Math.min(...confidences) : null,
      });
    }
  }
  return spans.sort(inOrder);
}

export function toTerms(pair, spans) {
  const numbers = linkNumbers(spans);
  return spans.map((span) => ({
    ...placeOf(span),
    text: textAt(pair, span),
    category: span.category,
    align_id: numbers.get(span.group) ?? null,
    no_equivalent: span.noEquivalent,
  }));
}

/** Links count from 1 in Chinese order. */
export function linkNumbers(spans) {
  const english = new Set(spans.filter((span) => span.side === "en").map((span) => span.group));
  const linked = new Set(spans.filter((span) => span.side === "zh" && english.has(span.group)).map((s) => s.group));
  return new Map([...linked].map((group, index) => [group, index + 1]));
}

export function groupsOf(spans) {
  const groups = new Map();
  for (const span of spans) {
    if (!groups.has(span.group)) groups.set(span.group, []);
    groups.get(span.group).push(span);
  }
  return [...groups.values()];
}

/** Equal for groups that say the same. */
export const signature = (group) =>
  JSON.stringify(group.map((span) => [span.side, span.start, span.end, span.category, span.noEquivalent]));

/** In order, with each span of a one-sided group standing alone. */
export function tidy(spans) {
  const linked = linkNumbers(spans);
  const seen = new Set();
  let next = unusedId(spans);
  return spans.toSorted(inOrder).map((span) => {
    if (linked.has(span.group)) return { ...span, noEquivalent: false };
    const group = seen.has(span.group) ? next++ : span.group;
    seen.add(group);
    return { ...span, group };
  });
}

export const changed = (spans, id, change) => spans.map((span) => (span.id === id ? { ...span, ...change } : span));

export const groupChanged = (spans, { group }, change) =>
  spans.map((span) => (span.group === group ? { ...span, ...change } : span));

export const confirmed = (spans, span, change = {}) => groupChanged(spans, span, { ...change, status: "confirmed" });

export function added(spans, range, fields = {}) {
  const id = unusedId(spans);
  const span = { ...placeOf(range), id, group: id, category: "", status: "confirmed", noEquivalent: false };
  return [[...spans, { ...span, source: "", confidence: null, ...fields }].sort(inOrder), id];
}

/** A category that was suggested for other bounds, with no link to bear it out, is `inherited`. It stands only while nothing better is known. */
export const ownCategory = (span) => (span.inherited && !span.chosen ? "" : span.category);

/** `target` leaves its link and joins that of `span`. A span that stood alone joins the target's link instead. */
export function linked(spans, span, target, { join = false } = {}) {
  const [mover, host] = join ? [span, target] : [target, span];
  const category = ownCategory(host) || ownCategory(mover) || host.category || mover.category;
  return tidy(groupChanged(changed(spans, mover.id, { group: host.group }), host, { category }));
}

/** Give a span new bounds. It swallows the spans in its way, and their counterparts join it: 名词 + 短语. */
export function stretched(pair, spans, span, range) {
  const swallowed = spans.filter((each) => each.id !== span.id && overlap(each, range));
  const groups = new Set(swallowed.map((each) => each.group));
  const inherited = span.inherited || (span.status === "suggested" && !samePlace(span, range) && !isLinked(spans, span));
  const kept = changed(spans, span.id, { ...placeOf(range), inherited })
    .filter((each) => !swallowed.some(({ id }) => id === each.id))
    .map((each) => (groups.has(each.group) ? { ...each, group: span.group, category: span.category } : each));
  return tidy(swallowed.length ? joinedUp(pair, tidy(kept), span.group, other(span.side)) : kept);
}

function joinedUp(pair, spans, group, side) {
  return spans.reduce((result, span) => {
    const last = result.at(-1);
    const both = [last, span].every((each) => each?.group === group && each.side === side);
    if (!both || textOf(pair, side).slice(last.end, span.start).replace("-", "").trim()) return [...result, span];
    return [...result.slice(0, -1), { ...last, end: span.end }];
  }, []);
}
