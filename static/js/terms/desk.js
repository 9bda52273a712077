// The state of the Terms page. A decision takes effect on screen at once, and the outbox gets it to the server.

import { call, config, newId } from "../editor/api.js";
import { Outbox } from "../editor/outbox.js";
import { Listing, PATH, Typed } from "./listing.js";
import { Places } from "./places.js";
import { acceptances, headwords, idOf, rejections, titleOf } from "./rows.js";

/**
 * @typedef {import("./rows.js").Row} Row
 * @typedef {{ body: object, pairs: string[] }} Request
 * @typedef {{ path: string, body: any, lane: string, pairs: string[], problem?: any }} Entry
 * @typedef {{ action: string, rows: Row[], places: number[], entries: Entry[], listing: Listing }} Step
 */

export const SHOWS = ["open", "new", "known", "accepted", "rejected"];
const AHEAD = 4; // rows whose sentences are fetched before they come up
const LOW = 30; // rows left when the next page is fetched
const QUIET = 400; // milliseconds without a decision before the counts are fetched

export class Desk {
  at = 0;
  /** The index of the term in focus. */
  focus = 0;
  editing = false;
  dialog = "";
  /** @type {Set<string>} */
  selected = new Set();
  /** @type {Step[]} */
  steps = [];
  /** @type {Record<string, number> | null} */
  counts = null;
  /** @type {{ name: string, step?: Step, failure?: any } | null} */
  notice = null;
  /** Whether the editor has begun to work, so that the page must not reload. */
  touched = false;
  /** @type {Entry[]} */
  entries = [];
  typed = new Typed();
  /** @type {Set<string>} The pairs, and the decisions taken back, that a page from the server may still list. */
  #settled = new Set();
  /** @type {number | undefined} */
  #timer;

  /** @param {() => void} render */
  constructor(render) {
    this.render = render;
    this.places = new Places(render);
    this.outbox = new Outbox(this.#answered.bind(this), this.#sent.bind(this), `terms-${config.corpus}`);
    const query = new URLSearchParams(location.search);
    const show = SHOWS.find((each) => each === query.get("show")) ?? "open";
    this.listing = this.#listing({ show, category: query.get("category") ?? "", text: query.get("text") ?? "" });
  }

  async start() {
    addEventListener("online", () => this.retry());
    addEventListener("beforeunload", (event) => this.outbox.shelf.unstored.size && event.preventDefault());
    await this.filter({});
  }

  /** @returns {Row | undefined} */
  get row() {
    return this.listing.rows[this.at];
  }

  get term() {
    return this.row?.terms[this.focus];
  }

  /** The rows that the next decision is about. */
  get chosen() {
    const rows = this.listing.rows.filter((row) => this.selected.has(row.id));
    return rows.length || !this.row ? rows : [this.row];
  }

  /** @param {Partial<Desk>} change */
  set(change) {
    Object.assign(this, change);
    this.render();
  }

  /** @param {Partial<Listing["filters"]>} change */
  async filter(change) {
    const filters = { ...this.listing.filters, ...change };
    const listing = Object.assign(this.#listing(filters), { loading: true });
    const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value && value !== "open"));
    history.replaceState(null, "", `${location.pathname}${query.size ? "?" : ""}${query}`);
    this.set({ listing, at: 0, focus: 0, editing: false, selected: new Set() });
    await this.outbox.flush();
    /** @type {Entry[]} */
    const waiting = this.outbox.waiting;
    const undone = new Set(waiting.map(({ body }) => body.decision));
    this.#settled = new Set(waiting.flatMap(({ body, pairs }) => (undone.has(body.id) ? [] : pairs)));
    await listing.load();
    this.#prepare();
    if (filters.show === "open" && !filters.text && !filters.category) await this.add(this.typed.lines, false);
  }

  /** @param {string[]} lines */
  async add(lines, go = true) {
    const { listing } = this;
    // The first new row comes into view, unless the editor has gone on meanwhile.
    let asked = this.row?.id ?? "";
    const adding = this.typed.lookUp(lines, (found) => {
      const rows = go ? found : found.filter((row) => !row.decision && !this.#settled.has(row.id));
      const before = this.row?.id;
      listing.insert(rows);
      if (listing !== this.listing) return;
      const wanted = rows.length && asked === (before ?? "") && (go || !this.touched) ? rows[0].id : before;
      const at = Math.max(
        0,
        listing.rows.findIndex((row) => row.id === wanted),
      );
      if (rows.length) asked = "shown";
      if (wanted === before) this.set({ at });
      else this.go(at);
    });
    this.render();
    await adding.catch((failure) => this.set({ notice: { name: "failure", failure } }));
    this.render();
  }

  /** @param {number} at */
  go(at) {
    this.at = Math.max(0, Math.min(at, this.listing.rows.length - 1));
    Object.assign(this, { focus: 0, editing: false });
    this.#prepare();
  }

  /**
   * @param {Row[]} rows
   * @param {boolean} on
   */
  select(rows, on) {
    for (const { id } of rows) this.selected[on ? "add" : "delete"](id);
    this.render();
  }

  /**
   * Replace the row in view with one or more.
   * @param {Row[]} rows
   */
  put(...rows) {
    if (!config.reviews || !rows.length) return;
    this.listing.rows = this.listing.rows.toSpliced(this.at, 1, ...rows);
    this.set({ focus: Math.min(this.focus, rows[0].terms.length - 1) });
  }

  /** @param {string} category */
  categorise(category) {
    const chosen = new Set(config.reviews ? this.chosen.filter(mayAccept) : []);
    this.listing.rows = this.listing.rows.map((row) => (chosen.has(row) ? { ...row, category } : row));
    this.render();
  }

  accept() {
    this.#decide("accept", "decisions/", (row) => (mayAccept(row) ? acceptances(row) : []));
  }

  reject() {
    this.#decide("reject", "decisions/", rejections);
  }

  takeBack() {
    this.#decide("takeBack", "take-back/", ({ decision }) =>
      decision?.may_take_back ? [{ body: { decision: decision.id }, pairs: [decision.id] }] : [],
    );
  }

  undo() {
    const step = this.steps.pop();
    if (!step) return this.set({ notice: { name: "nothingToUndo" } });
    const refused = this.outbox.entries.filter((/** @type {Entry} */ entry) => entry.problem);
    for (const entry of step.entries) {
      for (const id of entry.pairs) this.#settled.delete(id);
      if (refused.some((/** @type {Entry} */ each) => each.body.id === entry.body.id)) this.outbox.remove(entry);
      else this.#send("take-back/", { body: { decision: entry.body.id }, pairs: [] }, entry.lane);
    }
    for (const row of step.rows) this.typed.restore(row);
    this.notice = { name: "undone", step };
    this.entries = this.outbox.entries;
    if (step.listing === this.listing) this.#restore(step);
    else this.filter({});
  }

  async more() {
    await this.listing.load();
    this.#prepare();
  }

  /** The list was made again. The rows that are loaded stay as they are, and the best of the others follow them. */
  renew() {
    if (this.listing.isOpen) this.listing.renew();
    this.outbox.flush(); // after which the counts are fetched
    this.#prepare();
  }

  retry() {
    this.places.forgetFailures();
    this.listing.failure = null;
    this.outbox.flush();
    this.#prepare();
  }

  /** @param {Listing["filters"]} filters */
  #listing(filters) {
    return new Listing(filters, (row) => this.#settled.has(row.id));
  }

  /**
   * @param {string} action
   * @param {string} path
   * @param {(row: Row) => Request[]} requestsFor
   */
  #decide(action, path, requestsFor) {
    if (!config.reviews || !this.row) return;
    const { listing } = this;
    /** @type {Step} */
    const step = { action, rows: [], places: [], entries: [], listing };
    for (const row of this.chosen) {
      const entries = requestsFor(row).map((request) => this.#send(path, request, titleOf(headwords(row))));
      if (!entries.length) continue;
      step.rows.push(row);
      step.places.push(listing.rows.indexOf(row));
      step.entries.push(...entries);
      this.typed.drop(row);
    }
    if (!step.rows.length) return this.row.decision ? undefined : this.set({ notice: { name: "nothingTicked" } });
    if (action === "takeBack")
      this.steps = this.steps.filter(({ entries }) => !entries.some((e) => this.#settled.has(e.body.id)));
    else this.steps.push(step);
    listing.rows = listing.rows.filter((row) => !step.rows.includes(row));
    Object.assign(this, { notice: { name: action, step }, selected: new Set(), entries: this.outbox.entries });
    this.go(step.places[0]);
  }

  /**
   * @param {string} path
   * @param {Request} request
   * @param {string} title
   * @returns {Entry}
   */
  #send(path, { body, pairs }, title) {
    // A row's requests share a lane, so that an undo never overtakes its decision.
    const entry = { path: PATH + path, body: { ...body, id: newId(), author: config.user }, lane: title, pairs };
    for (const id of pairs) this.#settled.add(id);
    this.outbox.add(entry);
    return entry;
  }

  /** @param {Step} step */
  #restore({ rows, places }) {
    const ids = new Set(rows.flatMap((row) => [row.id, ...row.pairs.map(idOf)]));
    const all = this.listing.rows.filter((row) => !ids.has(row.id));
    for (const [index, row] of rows.entries()) all.splice(places[index], 0, row);
    this.listing.rows = all;
    this.go(all.indexOf(rows[0]));
  }

  /**
   * A respelt or added term may settle rows further down. The one in view stays, or a key would hit the next.
   * @param {Entry} entry
   * @param {{ settled: string[][] } | null} answer
   */
  #answered(entry, answer) {
    if (entry.problem) for (const id of entry.pairs) this.#settled.delete(id);
    const step = this.steps.findLast(({ entries }) => entries.some(({ body }) => body.id === entry.body.id));
    if (!answer || step?.listing !== this.listing) return;
    const settled = new Set(answer.settled.map((keys) => keys.join("\t")));
    const isDone = (/** @type {Row} */ row) =>
      settled.has(row.id) && row.pairs.every((pair) => settled.has(idOf(pair)));
    this.listing.rows = this.listing.rows.filter((row, index) => index <= this.at || !isDone(row));
  }

  #sent() {
    this.set({ entries: this.outbox.entries });
    clearTimeout(this.#timer);
    if (this.outbox.obstacle) return;
    this.#timer = setTimeout(
      async () => {
        const counts = await call("GET", `${PATH}counts/`).catch(() => this.counts);
        this.set({ counts });
        this.#lookForMore();
      },
      this.counts ? QUIET : 0,
    );
  }

  /** At the end of the list: what was unticked in a rejected row, or has been taken back, is open again. */
  async #lookForMore() {
    const { listing } = this;
    if (listing.rows.length || listing.loading || !listing.isOpen || !this.touched) return;
    if (await listing.load()) this.#prepare();
    else this.render();
  }

  #prepare() {
    const { listing } = this;
    this.render();
    for (const row of listing.rows.slice(this.at + 1, this.at + 1 + AHEAD)) this.places.of(row, row.terms[0]);
    if (listing.after !== null && !listing.loading && !listing.failure && listing.rows.length - this.at < LOW)
      this.more();
  }
}

/**
 * A row that is decided can be accepted to overrule a rejection for this corpus, or by a curator to approve it.
 * @param {Row} row
 */
export function mayAccept({ decision, concept }) {
  return !decision || decision.action === "reject" || (config.curates && concept?.state === "proposed");
}
