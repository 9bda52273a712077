// The sentences of term pairs, fetched ahead so that they are there when their row comes up.

import { call, config } from "../editor/api.js";
import { SIDES, shownFor } from "./rows.js";

/**
 * @typedef {import("./rows.js").Texts} Texts
 * @typedef {import("./rows.js").Place & { text: string }} Span
 * @typedef {Texts & { pair: number, document: string, spans: Span[], status: string }} Occurrence
 *
 * @typedef {object} Listing
 * @property {Texts} texts
 * @property {Texts[]} otherwise What to show if the terms stand together nowhere: one of them alone.
 * @property {boolean} [isAlone] Whether it has come to that.
 * @property {Occurrence[]} found
 * @property {number | null} after
 * @property {boolean} loading
 * @property {any} [failure]
 */

const FIRST = 8;
const MORE = 200;
const KEPT = 200;

export class Places {
  /** @type {Map<string, Listing>} */
  #listings = new Map();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /**
   * What is known so far of a term's sentences. For one that was edited, enough are fetched to count them.
   * @param {import("./rows.js").Row} row
   * @param {import("./rows.js").Term} term
   */
  of(row, term) {
    const texts = shownFor(row, term);
    const name = JSON.stringify([texts.zh, texts.en]);
    let listing = this.#listings.get(name);
    if (!listing) {
      const sides = (term.side === "zh") === (term.note !== "guess") ? SIDES : SIDES.toReversed();
      const otherwise = texts.zh && texts.en ? sides.map((side) => ({ zh: "", en: "", [side]: texts[side] })) : [];
      listing = { texts, otherwise, found: [], after: texts.zh || texts.en ? 0 : null, loading: false };
      this.#listings.set(name, listing);
      for (const old of [...this.#listings.keys()].slice(0, -KEPT)) this.#listings.delete(old);
      this.more(listing, term.edited ? MORE : FIRST);
    }
    return listing;
  }

  forgetFailures() {
    for (const [name, listing] of this.#listings) if (listing.failure) this.#listings.delete(name);
  }

  /** @param {Listing} listing */
  async more(listing, size = MORE) {
    if (listing.loading || listing.after === null) return;
    Object.assign(listing, { loading: true, failure: null });
    try {
      const query = { ...listing.texts, after: listing.after, size };
      const page = await call("GET", `corpora/${config.corpus}/occurrences/`, query);
      Object.assign(listing, { found: [...listing.found, ...page.results], after: page.after });
    } catch (failure) {
      listing.failure = failure;
    }
    listing.loading = false;
    if (!listing.found.length && !listing.failure) {
      const alone = listing.after === null && listing.otherwise.shift();
      if (alone) Object.assign(listing, { texts: alone, after: 0, isAlone: true });
      // The search also gives pairs that only resemble the terms, so a page can be empty without being the last.
      this.more(listing, alone ? size : MORE);
    }
    this.onChange();
  }
}
