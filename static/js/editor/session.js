// One sitting at the editor: the work on screen, where it came from and where it goes. All side effects live here.

import { call, config, newId, pairUrl } from "./api.js";
import { Outbox } from "./outbox.js";
import { Progress } from "./progress.js";
import { Queue } from "./queue.js";
import { begin, focused, isEdited, reduce } from "./reducer.js";
import { Shelf } from "./shelf.js";
import { asSaved, includes, standing, submission } from "./saves.js";
import { placeOf } from "./spans.js";

const CLAIM = config.claimSeconds * 1000;
const STILL_NEW = 10_000; // for this long, a pair that nobody has touched follows the server's newer suggestions
const LOOKUP_TIMEOUT = 1500;
const DRAFT_UNDO_DEPTH = 20;
const TRAIL = 200;
const OFFERED = config.categories.map(({ code }) => code);
const UNKNOWN = { category: "", renderings: [] };

export class Session {
  work = null;
  dialog = null;
  batch = null;
  progress = new Progress(config.progress, Boolean(config.filters.aside));
  lookups = 0;
  trail = [];
  drafts = new Shelf("draft");
  #forward = [];
  #usual = "";
  #verdict = null; // what the last batch did to the pair in hand
  #shownAt = 0;
  #newUntil = 0;
  #activeAt = 0;

  constructor(render) {
    this.render = render;
    this.outbox = new Outbox((entry, answer) => this.#answered(entry, answer), render);
    this.queue = new Queue(
      () => this.work?.pair.id ?? null,
      (pair) => this.#updated(pair),
    );
  }

  async start() {
    addEventListener("online", () => this.outbox.flush());
    addEventListener("storage", this.render);
    addEventListener("pagehide", () => {
      if (this.work && isEdited(this.work)) this.#keepDraft(); // another tab may have cleared it
      this.queue.leave();
    });
    addEventListener("pageshow", (event) => event.persisted && this.lookAgain());
    addEventListener("beforeunload", (event) => this.atRisk && event.preventDefault());
    setInterval(() => Date.now() - this.#activeAt < CLAIM && this.queue.refresh(), CLAIM / 3);
    document.addEventListener("visibilitychange", () => document.hidden || this.lookAgain());

    for (const entry of this.outbox.entries) if (entry.body.terms) this.queue.pass(entry.pair.id);
    if (config.pair) {
      this.queue.continueAfter(config.pair.id);
      const unsent = this.outbox.waiting.findLast((entry) => entry.pair.id === config.pair.id && entry.body.terms);
      this.#show(unsent ? asSaved(unsent.pair, unsent.body) : config.pair);
    }
    this.render();
    await this.outbox.flush();
    this.queue.refresh();
  }

  /** The browser refused to store some work, so closing the page would lose it. */
  get atRisk() {
    return this.drafts.unstored.size + this.outbox.shelf.unstored.size > 0;
  }

  /** Something may have changed behind the reviewer's back, and they are about to read the pair afresh. */
  lookAgain() {
    this.#newUntil = Date.now() + STILL_NEW;
    this.queue.refresh();
  }

  set(change) {
    Object.assign(this, change);
    this.render();
  }

  dispatch(action) {
    const before = this.work;
    if (!before) return;
    const { asking, ...work } = reduce(before, action);
    this.work = work;
    this.#activeAt = Date.now();
    if (action.type === "category") this.#usual = action.code;
    if (work.spans !== before.spans || work.comment !== before.comment) this.#keepDraft();
    if (asking) this.#lookUp(work.pair, asking);
    this.render();
  }

  /** Accept everything shown and move on, or with `finished` false save the decisions so far and stay. */
  save(finished = true) {
    const { work } = this;
    if (!work) return;
    const { pair } = work;
    const whole = finished || pair.blind || pair.state === "reviewed";
    if (!pair.editable || (!isEdited(work) && (pair.state === "reviewed" || !finished))) return finished && this.skip();
    if (pair.blind && !finished && pair.state !== "reviewed")
      return this.dispatch({ type: "notice", notice: "draftKept" });
    const lacking = work.spans.find((span) => !span.category && (whole || span.status !== "suggested"));
    if (lacking) return this.dispatch({ type: "notice", notice: "chooseCategory", id: lacking.id });

    const seconds = Math.max(0, Math.round((Date.now() - this.#shownAt) / 1000));
    const saved = this.#send(pair, { ...submission(work, whole), seconds });
    this.drafts.remove(pair.id);
    if (finished) this.#advance(saved);
    else this.#show(saved);
  }

  /** Edits to a skipped pair stay as a draft. */
  skip() {
    if (!this.work) return;
    const { pair } = this.work;
    if (!config.reviews) return pair.after && this.open(pair.after.id);
    this.queue.giveUp(pair.id);
    this.#advance(pair);
    this.queue.refresh();
  }

  back() {
    const current = this.work?.pair;
    if (!this.trail.length) return current?.before && this.open(current.before.id);
    if (current) this.#forward.push(current);
    this.#show(this.trail.pop());
    this.queue.refresh();
  }

  /** Leave the queue for one pair; moving on from it comes back. */
  async open(id) {
    const pair = await call("GET", `pairs/${id}/workbench/`).catch(() => this.drafts.get(id)?.pair);
    if (!pair) return this.dispatch({ type: "notice", notice: "away" });
    if (this.work && this.work.pair.id !== id && config.reviews) this.#forward.push(this.work.pair);
    this.queue.pass(id);
    this.dialog = null;
    this.#show(pair);
    this.queue.refresh();
    return pair;
  }

  /** Make an earlier version the present one again, as a new revision. */
  restore({ state, terms, rejected }) {
    const { pair } = this.work;
    const saved = this.#send(pair, { ...submission(this.work, true), state, terms, rejected, shown: [] });
    this.drafts.remove(pair.id);
    this.dialog = null;
    this.#show(saved);
  }

  discardDraft(id) {
    this.drafts.remove(id);
    this.render();
  }

  flag() {
    const { pair, comment } = this.work;
    const body = { id: newId(), comment, author: config.user };
    this.outbox.add({ path: `pairs/${pair.id}/flags/`, body, pair });
    this.#setFlags([...pair.flags, body]);
    this.dialog = null;
    this.dispatch({ type: "comment", text: "" });
  }

  async resolveFlag(flag) {
    const { id } = this.work.pair;
    try {
      await call("DELETE", `flags/${flag.id}/`);
      if (this.work?.pair.id === id) this.#setFlags(this.work.pair.flags.filter((each) => each.id !== flag.id));
      this.render();
    } catch {
      this.dispatch({ type: "notice", notice: "away" });
    }
  }

  /** Answer a conflict by saving the refused version again, over the one that stands. */
  keepMine(entry) {
    const { body, problem } = entry;
    const saved = this.#send(standing(entry), { ...body, base: problem.details.agreed.id, follows: null });
    this.dismiss(entry, saved);
  }

  /** Open a refused version in the editor: in its own pair, or in one that replaced it. */
  async editRefused(entry, id = entry.pair.id) {
    const { pair, body } = entry;
    const terms = await call("POST", `pairs/${id}/carry/`, { zh: pair.zh, en: pair.en, terms: body.terms }).catch(
      () => id === pair.id && body.terms,
    );
    if (!terms) return this.dispatch({ type: "notice", notice: "away" });
    if (!(await this.open(id))) return;
    this.dispatch({ type: "load", terms, state: body.state });
    this.dismiss(entry);
  }

  dismiss(entry, pair = standing(entry)) {
    this.dialog = null;
    this.trail = this.trail.map((each) => (each.id === pair.id ? pair : each));
    this.outbox.remove(entry);
  }

  /** A batch changed other pairs. The same verdict goes for the term pair in hand. */
  decided(batch) {
    const { pair, spans: before } = this.work;
    const group = focused(this.work)?.group;
    const verdict = batch.action === "reject" ? { type: "reject" } : { type: "category", code: batch.category };
    this.set({ batch, dialog: null }); // first, since the dialog is about a term that may now go
    if (group) this.dispatch(verdict);
    this.#verdict = { pair, action: { type: "takeBack", before, after: this.work.spans, group } };
    this.queue.refresh();
  }

  /** The batch was undone, and so is its verdict on the pair that was in hand, whether on screen or in a draft. */
  undone() {
    const { pair, action } = this.#verdict;
    const draft = this.drafts.get(pair.id);
    if (this.work?.pair.id === pair.id) this.dispatch(action);
    else if (draft) this.#keepDraft(reduce({ ...begin(pair), ...draft }, action));
    this.lookAgain();
  }

  #send(pair, fields) {
    const body = { ...fields, id: newId(), author: config.user };
    this.outbox.add({ path: `pairs/${pair.id}/revisions/`, body, pair });
    return asSaved(pair, body);
  }

  #advance(left) {
    this.trail = [...this.trail.slice(-TRAIL), left];
    this.#show(this.#forward.pop() ?? this.queue.take());
    if (!this.work && !this.queue.ended) this.queue.refresh();
  }

  #show(pair) {
    const draft = pair && this.drafts.get(pair.id);
    // A draft keeps the pair as it was when the work began, so that saving it over a newer version is a conflict.
    this.work = pair ? { ...begin(pair), ...(draft && { ...draft, notice: "restored" }) } : null;
    this.#shownAt = this.#activeAt = Date.now();
    this.#newUntil = Date.now() + STILL_NEW;
    const query = new URLSearchParams(location.search);
    if (pair) query.set("pair", pair.id);
    else query.delete("pair");
    history.replaceState(null, "", config.reviews ? `${config.urls.review}?${query}` : pairUrl(pair.id));
    this.render();
  }

  #keepDraft({ pair, spans, past, comment } = this.work) {
    if (past.length || comment) this.drafts.put(pair.id, { pair, spans, comment, past: past.slice(-DRAFT_UNDO_DEPTH) });
    else this.drafts.remove(pair.id);
  }

  #setFlags(flags) {
    this.work = { ...this.work, pair: { ...this.work.pair, flags } };
  }

  async #lookUp(pair, asked) {
    this.lookups += 1;
    const request = () => call("GET", `pairs/${pair.id}/counterparts/`, placeOf(asked), { timeout: LOOKUP_TIMEOUT });
    const known = pair.blind ? await UNKNOWN : await request().catch(() => UNKNOWN);
    this.lookups -= 1;
    if (this.work?.pair.id === pair.id) this.dispatch({ type: "propose", asked, known, usual: this.#usual, offered: OFFERED });
    else this.render();
  }

  #answered(entry, revision) {
    if (!entry.body.terms) return;
    if (revision?.state === "reviewed") this.queue.finished(entry.pair.id);
    if (revision && entry.pair.corpus === config.corpus) this.progress.note(entry.pair, revision.pair_state);
    if (entry.problem?.kind === "conflict") {
      const { agreed, superseded } = entry.problem.details;
      const agrees = !superseded && includes(entry.body, agreed);
      if (agrees && agreed.state !== "reviewed")
        this.keepMine(entry); // as after a batch that decided one of its terms
      else if (agrees && includes(agreed, entry.body)) this.dismiss(entry);
      else if (!this.dialog && !(this.work && isEdited(this.work))) this.dialog = { name: "conflict", entry };
    }
    if (!this.outbox.waiting.length) this.queue.refresh();
  }

  /** News from the server changes the pair on screen only while it is new and nobody has touched it. */
  #updated(pair) {
    const { work } = this;
    if (!work) return this.queue.ahead.length ? this.#show(this.queue.take()) : this.render();
    if (pair?.id === work.pair.id) {
      const touched = isEdited(work) || work.future.length || work.focus || work.cursor || work.comment || this.dialog;
      const unsent = this.outbox.waiting.some((entry) => entry.pair.id === pair.id);
      const outrun = work.pair.follows && pair.base === work.pair.base; // the answer left before our own save arrived
      const isNew = Date.now() < this.#newUntil && getSelection().isCollapsed;
      this.work =
        isNew && !touched && !unsent && !outrun
          ? begin(pair)
          : { ...work, pair: { ...work.pair, claimed_by: pair.claimed_by } };
    }
    this.render();
  }
}
