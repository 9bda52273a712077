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
    // A save that the server fails on holds up only the later ones of its own pair.
    const held = new Set();
    let obstacle = "";
    for (let entry; (entry = this.waiting.find(({ pair }) => !held.has(pair.id)));) {
      try {
        const answer = await call("POST", entry.path, entry.body);
        this.shelf.remove(entry.body.id);
        this.onAnswer(entry, answer);
      } catch ({ kind, status, message, details }) {
        if (kind === "away" || kind === "login") {
          obstacle = kind;
          held.add(entry.pair.id);
          if (status === 500) continue;
          break;
        }
        const failed = { ...entry, problem: { kind, message, details } };
        this.shelf.put(entry.body.id, failed);
        this.onAnswer(failed, null);
      }
    }
    this.obstacle = obstacle;
    if (obstacle) this.#timer = setTimeout(() => this.flush(), RETRY);
  }
}
