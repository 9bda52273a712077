// A side's text in code points, which is how every offset counts. JavaScript strings count UTF-16 units.

const GRAPHEMES = new Intl.Segmenter("zh", { granularity: "grapheme" });
const WORDS = new Intl.Segmenter("zh", { granularity: "word" });
const LETTER = /^(?!\p{Script=Han})[\p{L}\p{N}]/u;
const KEPT = 64;
const texts = new Map();

export const other = (side) => (side === "zh" ? "en" : "zh");
export const overlap = (a, b) => a.side === b.side && a.start < b.end && b.start < a.end;
export const samePlace = (a, b) => a.side === b.side && a.start === b.start && a.end === b.end;
export const lengthOf = (string) => Array.from(string).length;
export const textAt = (pair, { side, start, end }) => textOf(pair, side).slice(start, end);

export function textOf(pair, side) {
  const key = side + pair[side];
  if (!texts.has(key)) {
    if (texts.size >= KEPT) texts.delete(texts.keys().next().value);
    texts.set(key, new Text(pair[side], side));
  }
  return texts.get(key);
}

class Text {
  #graphemes;
  #words;

  constructor(string, side) {
    this.string = string;
    this.side = side;
    this.points = Array.from(string);
    this.length = this.points.length;
  }

  slice(start, end) {
    return this.points.slice(start, end).join("");
  }

  /** What a reader sees as one character. White space is left out, so no span begins or ends with it. */
  get graphemes() {
    return (this.#graphemes ??= this.#segments(GRAPHEMES));
  }

  /** Chinese by the browser's dictionary. In English each mark stands alone, so "theory's" can lose its "'s". */
  get words() {
    if (this.side === "zh") return (this.#words ??= this.#segments(WORDS));
    return (this.#words ??= this.graphemes.reduce((words, unit) => {
      const last = words.at(-1);
      if (last?.end === unit.start && LETTER.test(last.text) && LETTER.test(unit.text)) last.end = unit.end;
      else words.push({ ...unit });
      return words;
    }, []));
  }

  #segments(segmenter) {
    const units = [];
    let at = 0;
    for (const { segment } of segmenter.segment(this.string)) {
      const start = at;
      at += lengthOf(segment);
      if (segment.trim()) units.push({ side: this.side, start, end: at, text: segment });
    }
    return units;
  }

  /** The whole characters, or English words, that a range touches; null if it holds only white space. */
  snap(start, end) {
    const touched = (this.side === "zh" ? this.graphemes : this.words).filter((u) => u.start < end && start < u.end);
    return touched.length ? { side: this.side, start: touched[0].start, end: touched.at(-1).end } : null;
  }

  /** The range with one edge moved by a character or word, or null if it cannot go further. */
  resized({ start, end }, edge, by, unit) {
    const range = { side: this.side, start, end };
    const stops = (unit === "word" ? this.words : this.graphemes).map((each) => each[edge]);
    range[edge] = by > 0 ? stops.find((at) => at > range[edge]) : stops.findLast((at) => at < range[edge]);
    return range.start < range.end ? range : null;
  }

  /** Every place where `string` stands as whole characters or words. */
  find(string) {
    const found = [];
    for (
      let at = this.string.indexOf(string);
      string && at >= 0;
      at = this.string.indexOf(string, at + string.length)
    ) {
      const start = lengthOf(this.string.slice(0, at));
      const range = { side: this.side, start, end: start + lengthOf(string) };
      const whole = this.snap(range.start, range.end);
      if (whole && samePlace(whole, range)) found.push(range);
    }
    return found;
  }
}
