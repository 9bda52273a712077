// The sentences of term pairs, fetched ahead so that they are there when their row comes up.

import { call, config } from "../editor/api.js";

/**
 * @typedef {import("./rows.js").Texts} Texts
 * @typedef {import("./rows.js").Place & { text: string }} Span
 * @typedef {Texts & { pair: number, document: string, spans: Span[], status: string }} Occurrence
 * @typedef {{ found: Occurrence[], after: number | null, loading: boolean, texts: Texts, failure?: any }} Listing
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
   * What is known so far. With `counting`, enough is fetched to tell how many there are.
   * @param {Texts} texts
   */
  of(texts, counting = false) {
    const name = JSON.stringify([texts.zh, texts.en]);
    let listing = this.#listings.get(name);
    if (!listing) {
      listing = { found: [], after: texts.zh || texts.en ? 0 : null, loading: false, texts };
      this.#listings.set(name, listing);
      for (const old of [...this.#listings.keys()].slice(0, -KEPT)) this.#listings.delete(old);
      this.more(listing, counting ? MORE : FIRST);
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
    // The search also gives pairs that only resemble the terms, so a page can be empty.
    if (!listing.found.length && !listing.failure) this.more(listing);
    this.onChange();
  }
}
