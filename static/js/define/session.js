// The Define queue's state. Drafts and saves are kept in the browser, so a reload or a lost connection costs nothing.

import { call, config, newId } from "../editor/api.js";
import { Outbox } from "../editor/outbox.js";
import { Shelf } from "../editor/shelf.js";

/**
 * @typedef {"zh" | "en"} Side
 * @typedef {{ language: Side, text: string, source: string }} Passage
 * @typedef {{ text: string, marked: boolean }} Piece
 * @typedef {{ zh: Piece[], en: Piece[], source: string, reasons: string[], pair?: number, seems_to_define?: boolean }} Offer
 * @typedef {{ zh: string, en: string, source: string, taken?: number }} Draft
 * @typedef {{ language: Side, text: string, status: string, pinyin: string }} Term
 * @typedef {{ id: number, terms: Term[], definitions: Passage[], sentences: Offer[], draft: Passage[] }} Entry
 * @typedef {{ id: number, order: number[], trail: number[], draft: Draft | null, saved: Draft | null }} Step
 */

/** @type {Side[]} */
export const SIDES = ["zh", "en"];
export const MODEL_WRITTEN = 4; // its key, however many sentences there are
const BLANK = { zh: "", en: "", source: "" };
const AHEAD = 30; // entries at hand, to go on with while the server is away
const AT_ONCE = 10;
const RETRY = 2000;

/** @type {(draft: Draft | null) => Passage[]} */
const passagesOf = (draft) =>
  draft ? SIDES.map((language) => ({ language, text: draft[language].trim(), source: draft.source })).filter((one) => one.text) : [];

/** @type {(entry: Entry) => string} */
const titleOf = (entry) => SIDES.flatMap((side) => entry.terms.find((term) => term.language === side)?.text ?? []).join(" / ");

/**
 * By key, the likeliest first. The starter's draft leads where the book only uses the term.
 * @type {(entry: Entry) => Map<number, Offer>}
 */
export function offersOf(entry) {
  /** @type {[number, Offer][]} */
  const offers = entry.sentences.map((offer, at) => [at + 1, offer]);
  const [zh, en] = entry.draft.map(({ text }) => [{ text, marked: false }]);
  const place = entry.sentences[0]?.seems_to_define ? offers.length : 0;
  if (zh) offers.splice(place, 0, [MODEL_WRITTEN, { zh, en, source: config.acceptedSource, reasons: [] }]);
  return new Map(offers);
}

export class Session {
  /** @type {number[] | null} the entries to come, the one on screen first; null until the server has answered */
  order = null;
  /** @type {number[]} those that Back goes through */
  trail = [];
  /** @type {Map<number, Entry>} */
  entries = new Map();
  /** @type {Map<number, Draft | null>} what this page has saved */
  saved = new Map();
  /** @type {Map<number, string>} the titles of entries that someone else has defined too */
  doubled = new Map();
  /** @type {Step[]} */
  undoable = [];
  /** @type {Step[]} */
  redoable = [];
  /** @type {any} why entries cannot be fetched */
  failure = null;
  drafts = new Shelf("definition-drafts");
  skipped = new Shelf(`definitions-skipped-${config.corpus}`);
  #fetching = false;

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
    this.outbox = new Outbox((sent, answer) => this.#answered(sent, answer), draw, "definitions");
  }

  get entry() {
    return this.order ? this.entries.get(this.order[0]) : undefined;
  }

  /** @type {Draft} */
  get draft() {
    const id = this.entry?.id ?? 0;
    return this.drafts.get(id) ?? this.saved.get(id) ?? BLANK;
  }

  get isBlank() {
    return !passagesOf(this.draft).length;
  }

  get left() {
    return this.order?.filter((id) => !this.saved.get(id)).length ?? 0;
  }

  get atRisk() {
    return this.drafts.unstored.size + this.outbox.shelf.unstored.size > 0;
  }

  async fetch() {
    const lacking = this.order?.slice(0, AHEAD).filter((id) => !this.entries.has(id));
    if (this.#fetching || lacking?.length === 0) return;
    // Entries are fetched by the batch, unless the next few are missing.
    if (lacking && lacking.length < AT_ONCE && (this.order?.indexOf(lacking[0]) ?? 0) > AT_ONCE) return;
    const asked = lacking?.slice(0, AT_ONCE) ?? [];
    this.#fetching = true;
    try {
      const query = asked.map((id) => ["concept", id]);
      // A save from before a reload may be answered while this is on its way.
      const unsent = new Map(this.outbox.waiting.map(({ lane, body }) => [lane, body.add.length > 0]));
      this.#receive(asked, await call("GET", `corpora/${config.corpus}/definitions/`, query), unsent);
      this.failure = null;
    } catch (failure) {
      this.failure = failure;
    }
    this.#fetching = false;
    if (this.failure?.kind !== "refused") setTimeout(() => this.fetch(), this.failure ? RETRY : 0);
    this.draw();
  }

  /** @type {(asked: number[], answer: { waiting?: number[], results: Entry[] }, unsent: Map<number, boolean>) => void} */
  #receive(asked, { waiting = [], results }, unsent) {
    const skippedAt = new Map(waiting.map((id) => [id, this.skipped.get(id) ?? 0]));
    this.order ??= waiting.filter((id) => !unsent.get(id)).sort((a, b) => skippedAt.get(a) - skippedAt.get(b));
    for (const entry of results) {
      if (!entry.definitions.length || this.drafts.get(entry.id)) this.entries.set(entry.id, entry);
    }
    this.order = this.order.filter((id) => this.entries.has(id) || !asked.includes(id));
  }

  /** @param {number} number */
  take(number) {
    const offer = this.entry && offersOf(this.entry).get(number);
    if (!(this.entry && offer)) return;
    this.#remember();
    const [zh, en] = SIDES.map((side) => offer[side].map((piece) => piece.text).join("").trim());
    this.drafts.put(this.entry.id, { zh, en, source: offer.source, taken: number });
    this.draw();
  }

  /** @type {(name: Side | "source", value: string) => void} */
  type(name, value) {
    if (this.entry) this.drafts.put(this.entry.id, { ...this.draft, [name]: value });
    this.redoable = [];
    this.draw();
  }

  /** The offer that saving an empty draft takes. A draft that someone emptied is not filled again behind their back. */
  get best() {
    const isUntouched = this.entry && this.draft === BLANK;
    return isUntouched && this.entry ? [...offersOf(this.entry).keys()][0] : undefined;
  }

  save() {
    if (this.best) this.take(this.best);
    if (!this.entry || (this.isBlank && !this.saved.get(this.entry.id))) return;
    this.#remember();
    const { id } = this.entry;
    this.#send(id, this.isBlank ? null : this.draft);
    this.drafts.remove(id);
    this.skipped.remove(id);
    this.#advance(id);
  }

  skip() {
    if (!this.entry) return;
    this.#remember();
    this.skipped.put(this.entry.id, Date.now());
    this.#advance(this.entry.id);
  }

  back() {
    const id = this.trail.at(-1);
    if (id === undefined || !this.order) return;
    this.trail = this.trail.slice(0, -1);
    this.order = [id, ...this.order.filter((other) => other !== id)];
    this.draw();
  }

  undo() {
    this.#restore(this.undoable, this.redoable);
  }

  redo() {
    this.#restore(this.redoable, this.undoable);
  }

  /** @param {number} id */
  #advance(id) {
    this.trail = [...this.trail, id];
    this.order = [...(this.order ?? []).slice(1), ...(this.saved.get(id) ? [] : [id])];
    this.draw();
    this.fetch();
  }

  /** @type {(id: number) => Step} */
  #step(id) {
    return { id, order: this.order ?? [], trail: this.trail, draft: this.drafts.get(id), saved: this.saved.get(id) ?? null };
  }

  #remember() {
    if (this.entry) this.undoable.push(this.#step(this.entry.id));
    this.redoable = [];
  }

  /** @type {(from: Step[], to: Step[]) => void} */
  #restore(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push(this.#step(step.id));
    this.order = step.order;
    this.trail = step.trail;
    if (step.draft) this.drafts.put(step.id, step.draft);
    else this.drafts.remove(step.id);
    this.#send(step.id, step.saved);
    this.draw();
    this.fetch();
  }

  /** @type {(id: number, draft: Draft | null) => void} */
  #send(id, draft) {
    const [add, remove] = [draft, this.saved.get(id) ?? null].map(passagesOf);
    const entry = this.entries.get(id);
    this.saved.set(id, draft);
    if (!entry || JSON.stringify(add) === JSON.stringify(remove)) return;
    const body = { id: newId(), author: config.user, add, remove };
    this.outbox.add({ path: `concepts/${id}/definitions/`, lane: id, title: titleOf(entry), body });
  }

  /** @type {(sent: any, answer: { definitions: Passage[] } | null) => void} */
  #answered({ lane, title, body }, answer) {
    if (body.add.length && (answer?.definitions.length ?? 0) > body.add.length) this.doubled.set(lane, title);
    else this.doubled.delete(lane);
    this.draw();
  }
}
