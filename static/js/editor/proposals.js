// Proposing a counterpart and a category for a span that the reviewer has just marked.

import * as list from "./spans.js";
import { other, overlap, samePlace, textAt, textOf } from "./text.js";

const WEAKEST_ALIGNMENT = 0.1;
const FILLER = /^(?:the|an?|of|in|to|and|or|is|are|s|的|了|和|\p{P})$/iu;

/**
 * `known` is the termbase's answer, { category, renderings }; `usual` is the category that was last chosen,
 * and `offered` are those in use.
 */
export function withProposal(pair, spans, span, { known, usual = "", offered = [] }) {
  const renderings = known.renderings.map((rendering) => ({ ...rendering, side: other(span.side) }));
  const counterparts = list.counterpartsOf(spans, span);
  if (counterparts.length) return refitted(spans, span, counterparts, renderings);

  const twins = spans.filter((each) => each.id !== span.id && sameText(pair, each, span));
  const far = textOf(pair, other(span.side));
  const repeated = twins.flatMap((twin) => list.counterpartsOf(spans, twin));
  const choices = [
    ...(pair.blind ? [] : [["glossary", renderings]]),
    ["repeat", [...repeated.flatMap((each) => far.find(textAt(pair, each))), ...far.find(textAt(pair, span))]],
    ["alignment", aligned(pair, span)],
    ["nearby", spans.filter((each) => each.side === far.side && !list.isLinked(spans, each) && !each.noEquivalent)],
  ];
  let result = spans;
  let hint = twins[0]?.category;
  for (const [source, ranges] of choices) {
    const nearest = ranges.toSorted((a, b) => distance(pair, span, a) - distance(pair, span, b));
    const attached = attach(spans, span, nearest, source) ?? (source === "repeat" && shared(spans, span, repeated));
    if (attached) {
      result = attached.spans;
      hint = attached.category || hint;
      break;
    }
  }
  const guess = pair.blind ? "" : commonest(spans, offered) || usual;
  const category = list.ownCategory(span) || hint || known.category || span.category || guess;
  return list.groupChanged(
    result,
    result.find(({ id }) => id === span.id),
    { category },
  );
}

/** Link to the first range that is free, or to an unlinked span that stands there. */
function attach(spans, span, ranges, source) {
  for (const range of ranges) {
    const [there, ...more] = spans.filter((each) => overlap(each, range));
    if (!there) {
      const [next] = list.added(spans, range, { group: span.group, status: "proposed", source });
      return { spans: next, category: range.category };
    }
    if (!more.length && !list.isLinked(spans, there) && !there.noEquivalent) {
      const bounds = source === "glossary" && there.status === "suggested" ? list.placeOf(range) : {};
      const change = { ...bounds, group: span.group, status: "proposed", source, before: there };
      const category = samePlace(there, { ...there, ...bounds }) ? there.category : "";
      return { spans: list.changed(spans, there.id, change), category: category || range.category || there.category };
    }
  }
  return null;
}

/** One side says it twice and the other once. */
function shared(spans, span, [host]) {
  return host && { spans: list.changed(spans, span.id, { group: host.group }), category: host.category };
}

/** After a boundary moved, a known rendering that overlaps the counterpart gives that its new bounds. */
function refitted(spans, span, [counterpart, ...more], renderings) {
  if (more.length || counterpart.status !== "proposed") return spans;
  const fits = (range) => spans.every((each) => overlap(each, range) === (each.id === counterpart.id));
  const range = renderings.find((each) => samePlace(each, counterpart)) ?? renderings.find(fits);
  if (!range) return spans;
  const resized = list.changed(spans, counterpart.id, list.placeOf(range));
  return list.groupChanged(resized, span, { category: span.chosen ? span.category : range.category || span.category });
}

/** The run of the other side's words that the model's word alignment ties most strongly to the span. */
function aligned(pair, span) {
  const [near, far] = span.side === "zh" ? [0, 2] : [2, 0];
  const text = textOf(pair, other(span.side));
  const rows = pair.alignment
    .filter((row) => row[near] < span.end && span.start < row[near + 1] && row[4] >= WEAKEST_ALIGNMENT)
    .map((row) => ({ ...text.snap(row[far], row[far + 1]), score: row[4] }))
    .filter((row) => row.side)
    .sort((a, b) => a.start - b.start);
  const runs = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run && /^[\s-]*(?:of\s+)?$/.test(text.slice(run.end, Math.max(run.end, row.start)))) {
      Object.assign(run, { end: Math.max(run.end, row.end), score: run.score + row.score });
    } else runs.push({ ...row });
  }
  const [best] = runs.sort((a, b) => b.score - a.score);
  const units = (text.side === "zh" ? text.graphemes : text.words).filter((unit) => best && overlap(unit, best));
  const words = units.filter((unit) => !FILLER.test(textAt(pair, unit)));
  return words.length ? [{ side: text.side, start: words[0].start, end: words.at(-1).end }] : [];
}

const sameText = (pair, a, b) => a.side === b.side && textAt(pair, a).toLowerCase() === textAt(pair, b).toLowerCase();

function distance(pair, a, b) {
  const along = (range) => (range.start + range.end) / textOf(pair, range.side).length;
  return Math.abs(along(a) - along(b));
}

function commonest(spans, offered) {
  const categories = spans.map((span) => span.category).filter((code) => offered.includes(code));
  const counts = new Map();
  for (const category of categories) counts.set(category, (counts.get(category) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
