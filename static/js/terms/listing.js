// The rows of one filter, loaded a page at a time, and the terms that the editor typed.

import { call, config } from "../editor/api.js";
import { Shelf } from "../editor/shelf.js";
import { begin, headwords, idOf } from "./rows.js";

/** @typedef {import("./rows.js").Row} Row */

const LINES = 10; // to a request

export const PATH = `corpora/${config.corpus}/terms/`;

export class Listing {
  /** @type {Row[]} */
  rows = [];
  /** @type {number | null} */
  after = 0;
  loading = false;
  /** @type {any} */
  failure = null;
  #renewals = 0;

  /**
   * @param {{ show: string, category: string, text: string }} filters
   * @param {(row: Row) => boolean} isSettled Whether a decision on it has been made here, if not yet stored.
   */
  constructor(filters, isSettled) {
    this.filters = filters;
    this.isSettled = isSettled;
  }

  get isOpen() {
    return !["accepted", "rejected"].includes(this.filters.show);
  }

  /** Returns how many rows it added. */
  async load() {
    Object.assign(this, { loading: true, failure: null });
    const renewals = this.#renewals;
    try {
      const page = await call("GET", PATH, { ...this.filters, after: this.after ?? 0 });
      const known = new Set(this.rows.flatMap((row) => [row.id, ...row.pairs.map(idOf)]));
      /** @type {Row[]} */
      const added = page.results
        .map(begin)
        .filter((/** @type {Row} */ row) => !known.has(row.id) && !this.isSettled(row));
      Object.assign(this, { rows: [...this.rows, ...added], after: renewals === this.#renewals ? page.after : 0 });
      return added.length;
    } catch (failure) {
      this.failure = failure;
      return 0;
    } finally {
      this.loading = false;
    }
  }

  /** The next page is the first again: `after` is a rank, which means nothing in another list. */
  renew() {
    this.after = 0;
    this.#renewals += 1;
  }

  /**
   * Put typed rows after those typed before, in place of any that are the same.
   * @param {Row[]} rows
   */
  insert(rows) {
    const fresh = [...new Map(rows.map((row) => [row.id, row])).values()];
    const rest = this.rows.filter((row) => !fresh.some(({ id }) => id === row.id));
    this.rows = rest.toSpliced(rest.findLastIndex((row) => row.typed) + 1, 0, ...fresh);
  }
}

/** Typed lines wait in the browser's storage until their rows are decided, so a reload keeps a pasted list. */
export class Typed {
  #shelf = new Shelf("typed");
  /** @type {Map<string, string[]>} The lines behind each row. */
  #lines = new Map();
  waiting = 0;

  /** @returns {string[]} */
  get lines() {
    return this.#shelf.get(config.corpus) ?? [];
  }

  /** @param {string[]} lines */
  keep(lines) {
    this.#shelf.put(config.corpus, [...new Set([...this.lines, ...lines])]);
  }

  /** @param {Row} row */
  drop(row) {
    const gone = this.#lines.get(row.id);
    if (gone)
      this.#shelf.put(
        config.corpus,
        this.lines.filter((line) => !gone.includes(line)),
      );
  }

  /** @param {Row} row */
  restore(row) {
    if (row.typed && !row.decision) this.keep(this.#lines.get(row.id) ?? []);
  }

  /**
   * @param {string[]} lines
   * @param {(rows: Row[]) => void} onRows
   */
  async lookUp(lines, onRows) {
    this.keep(lines);
    try {
      for (let at = 0; at < lines.length; at += LINES) {
        const asked = lines.slice(at, at + LINES);
        this.waiting = lines.length - at;
        const answer = await call(
          "GET",
          `${PATH}lookup/`,
          asked.map((line) => ["line", line]),
          { timeout: 120_000 },
        );
        /** @type {Row[]} */
        const rows = answer.map((/** @type {Row} */ row) => begin({ ...row, typed: true }));
        const found = rows.map((row, index) => withCounterpart(row, asked[index]));
        this.#shelf.put(config.corpus, [...new Set(this.lines.map((line) => found[asked.indexOf(line)] ?? line))]);
        for (const [index, row] of rows.entries()) {
          this.#lines.set(row.id, [...(this.#lines.get(row.id) ?? []), found[index]]);
          if (row.decision) this.drop(row);
        }
        onRows(rows);
      }
    } finally {
      this.waiting = 0;
    }
  }
}

/**
 * The line with both headwords, so that a reload need not search for the counterpart again.
 * @param {Row} row
 * @param {string} line
 */
function withCounterpart(row, line) {
  const { zh, en } = headwords(row);
  const both = `${zh}\t${en}`;
  return /\p{Script=Han}.*\t\P{Script=Han}+$/u.test(both) && both.length <= config.longestTerm ? both : line;
}
