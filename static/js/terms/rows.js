// A row and what an editor does to it. Every function returns a new row.

import { other } from "../editor/text.js";

/**
 * @typedef {"zh" | "en"} Side
 * @typedef {{ side: Side, start: number, end: number }} Place
 * @typedef {{ zh: string, en: string }} Texts
 *
 * @typedef {object} Term
 * @property {Side} side
 * @property {string} text Empty where the editor has yet to type it.
 * @property {string} key Of the text that was offered, so it leads to the row's pairs after a respelling too.
 * @property {number | null} count
 * @property {boolean} ticked
 * @property {string} kind
 * @property {string} note
 * @property {boolean} [edited]
 * @property {Texts & Place} [source] The sentence and place from which it was last trimmed or extended.
 *
 * @typedef {Texts & { zh_key: string, en_key: string, count: number }} TermPair
 *
 * @typedef {object} Row
 * @property {string} id
 * @property {Term[]} terms
 * @property {TermPair[]} pairs
 * @property {number | null} count
 * @property {string} category
 * @property {string} why
 * @property {{ id: number, state: string } | null} concept
 * @property {{ id: string, action: string, author: string, may_take_back: boolean } | null} decision
 * @property {{ pair: number, places: Place[] }[]} unticked Sentences in which the words are not the term.
 * @property {boolean} [typed]
 */

/** @type {Side[]} */
export const SIDES = ["zh", "en"];

/** @type {(pair: { zh_key: string, en_key: string }) => string} */
export const idOf = (pair) => `${pair.zh_key}\t${pair.en_key}`;

/** @type {(side: Side) => Term} */
const blank = (side) => ({ side, text: "", key: "", count: null, ticked: true, kind: "", note: "" });

/** @type {(row: Row, side: Side) => Term | undefined} */
export const headOf = (row, side) => row.terms.find((term) => term.side === side && term.ticked && term.text);

/** @type {(row: Row) => Texts} */
export const headwords = (row) => ({ zh: headOf(row, "zh")?.text ?? "", en: headOf(row, "en")?.text ?? "" });

/** @type {(texts: Texts) => string} */
export const titleOf = ({ zh, en }) => [zh, en].filter(Boolean).join(" / ");

/**
 * From the API's row. A side with no term gets an empty one, to be typed into.
 * @param {Omit<Row, "id" | "unticked">} row
 * @returns {Row}
 */
export function begin(row) {
  const terms = SIDES.flatMap((side) => {
    const own = row.terms.filter((term) => term.side === side);
    return own.length ? own : [blank(side)];
  });
  return { ...row, terms, id: row.decision?.id ?? idOf(row.pairs[0]), unticked: [] };
}

/** @type {(row: Row, term: Term, change: Partial<Term>) => Row} */
export const changed = (row, term, change) => ({
  ...row,
  terms: row.terms.map((each) => (each === term ? { ...term, ...change } : each)),
});

/**
 * The other spellings of the old text are unticked, since they are not spellings of the new one.
 * @param {Row} row
 * @param {Term} term
 * @param {string} text
 * @param {Term["source"]} [source]
 * @returns {Row}
 */
export function respelt(row, term, text, source) {
  if (!text || text === term.text) return row;
  const terms = row.terms.map((each) => {
    if (each === term) return { ...term, text, source, count: null, ticked: true, kind: "", note: "", edited: true };
    return each.side === term.side && each.key === term.key && each.note === "spelling"
      ? { ...each, ticked: false }
      : each;
  });
  return { ...row, terms, unticked: [] };
}

/** @type {(row: Row, term: Term) => Row} */
export function promoted(row, term) {
  const terms = row.terms.filter((each) => each !== term);
  const first = row.terms.findIndex((each) => each.side === term.side);
  return { ...row, terms: terms.toSpliced(first, 0, { ...term, ticked: true }) };
}

/** @type {(row: Row, side: Side) => Row} */
export function withBlank(row, side) {
  if (row.terms.some((term) => term.side === side && !term.text)) return row;
  const last = row.terms.findLastIndex((term) => term.side === side);
  return { ...row, terms: row.terms.toSpliced(last + 1, 0, blank(side)) };
}

/** @type {(term: Term, pair: TermPair) => boolean} */
const isIn = (term, pair) => Boolean(term.key) && term.key === (term.side === "zh" ? pair.zh_key : pair.en_key);

/**
 * The row without a term, and a row of that term's pairs; or nothing if it is in all the pairs or in none.
 * @param {Row} row
 * @param {Term} term
 * @returns {Row[]}
 */
export function split(row, term) {
  const [moving, staying] = [true, false].map((wanted) => row.pairs.filter((pair) => isIn(term, pair) === wanted));
  if (!moving.length || !staying.length) return [];
  return [staying, moving].map((pairs) => {
    const isOurs = pairs === staying;
    const terms = row.terms.flatMap((each) => {
      const own = pairs.filter((pair) => isIn(each, pair));
      if (!own.length) return isOurs && !moving.some((pair) => isIn(each, pair)) ? [each] : [];
      if (each.note === "spelling") return [each];
      const count = each.count && own.reduce((sum, pair) => sum + pair.count, 0);
      return [{ ...each, count, ticked: each.ticked || isIn(each, pairs[0]) }];
    });
    const kept = pairs.includes(row.pairs[0]) ? {} : { why: "", concept: null };
    return begin({ ...row, ...kept, terms, pairs, count: pairs[0].count });
  });
}

/**
 * The term pair whose sentences show a term: with the counterpart that it was found with, or else alone.
 * @param {Row} row
 * @param {Term} term
 * @returns {Texts}
 */
export function shownFor(row, term) {
  const side = /** @type {Side} */ (other(term.side));
  const pair = row.pairs.find((each) => isIn(term, each));
  const found = pair && row.terms.find((each) => each.side === side && isIn(each, pair));
  const isHead = term === headOf(row, term.side) || !term.text;
  if (isHead && (term.edited || !found || found.edited || !term.text)) return headwords(row);
  const partner = found ?? (term.edited || !row.pairs.length ? headOf(row, side) : undefined);
  return { zh: "", en: "", [term.side]: term.text, [side]: partner?.text ?? "" };
}

/** @type {(pair: Texts) => Texts} */
const textsOf = ({ zh, en }) => ({ zh, en });

/**
 * The request that makes one concept of the ticked terms; none if nothing is ticked.
 * @param {Row} row
 */
export function acceptances(row) {
  const heads = SIDES.map((side) => headOf(row, side));
  const others = row.terms.filter((term) => term.ticked && term.text && !heads.includes(term));
  const body = {
    action: "accept",
    ...headwords(row),
    others: others.map(({ side, text, kind }) => ({ side, text, kind })),
    category: row.category,
    offered: row.pairs.map(textsOf),
    unticked: row.unticked,
  };
  return heads.some(Boolean) ? [{ body, pairs: row.pairs.map(idOf) }] : [];
}

/**
 * A request for each pair whose terms are ticked. The row's other pairs stay undecided.
 * @param {Row} row
 */
export function rejections(row) {
  const isTicked = (/** @type {TermPair} */ pair) =>
    SIDES.every(
      (side) => !pair[side] || row.terms.some((term) => term.side === side && term.ticked && isIn(term, pair)),
    );
  const ticked = row.pairs.filter(isTicked);
  // Beside terms that were accepted earlier, the unticked variants are all there is to reject.
  const pairs = !ticked.length && row.terms.some(({ note }) => note === "accepted") ? row.pairs : ticked;
  return pairs.map((pair) => ({ body: { action: "reject", ...textsOf(pair) }, pairs: [idOf(pair)] }));
}
