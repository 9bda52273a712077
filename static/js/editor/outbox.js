// Saves and flags wait here, in the browser's storage, until the server has answered them.
// Each carries its own id, so sending one twice, or from two tabs, stores it once.

import { call } from "./api.js";
import { Shelf } from "./shelf.js";

const RETRY = 2000;

export class Outbox {
  shelf = new Shelf("outbox");
  /** Why nothing gets through: "", "away" or "login". */
  obstacle = "";
  #sending = null;
  #timer;

  /** `onAnswer(entry, answer)` hears of each success, `onChange()` of anything else worth showing. */
  constructor(onAnswer, onChange) {
    Object.assign(this, { onAnswer, onChange });
  }

  get entries() {
    return this.shelf.all().sort((a, b) => a.order - b.order);
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.problem);
  }

  /** An entry is { path, body, pair }. One that the server turns down stays, with a `problem`, until it is removed. */
  add(entry) {
    const order = Math.max(0, ...this.entries.map((each) => each.order)) + 1;
    this.shelf.put(entry.body.id, { ...entry, order });
    this.flush();
  }

  remove(entry) {
    this.shelf.remove(entry.body.id);
    this.onChange();
  }

  flush() {
    return (this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
      this.onChange();
    }));
  }

  async #send() {
    clearTimeout(this.#timer);
    for (let entry; (entry = this.waiting[0]); ) {
      try {
        const answer = await call("POST", entry.path, entry.body);
        this.shelf.remove(entry.body.id);
        this.onAnswer(entry, answer);
      } catch ({ kind, message, details }) {
        if (kind === "away" || kind === "login") {
          this.obstacle = kind;
          this.#timer = setTimeout(() => this.flush(), RETRY);
          return;
        }
        const failed = { ...entry, problem: { kind, message, details } };
        this.shelf.put(entry.body.id, failed);
        this.onAnswer(failed, null);
      }
    }
    this.obstacle = "";
  }
}
