// Saves and flags wait here, in the browser's storage, until the server has answered them.
// Each carries its own id, so sending one twice, or from two tabs, stores it once.

import { call } from "./api.js";
import { Shelf } from "./shelf.js";

const RETRY = 2000;
const laneOf = (entry) => entry.lane ?? entry.pair.id;

export class Outbox {
  /** Why nothing gets through: "", "away" or "login". */
  obstacle = "";
  #sending = null;
  #timer;

  /**
   * @param {(entry: any, answer: any) => void} onAnswer hears of each answer; that of a refused entry is null
   * @param {() => void} onChange hears of anything else worth showing
   * @param {string} name keeps one kind of page's entries apart from another's
   */
  constructor(onAnswer, onChange, name = "outbox") {
    Object.assign(this, { onAnswer, onChange });
    this.shelf = new Shelf(name);
  }

  get entries() {
    return this.shelf.all().sort((a, b) => a.order - b.order);
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.problem);
  }

  /**
   * An entry is { path, body } with a `lane` or a `pair`. Those of one lane or pair are sent in order.
   * One that the server turns down stays, with a `problem`, until it is removed.
   */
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
    // A save that the server fails on holds up only the later ones of its own lane.
    const held = new Set();
    let obstacle = "";
    for (let entry; (entry = this.waiting.find((each) => !held.has(laneOf(each))));) {
      try {
        const answer = await call("POST", entry.path, entry.body);
        this.shelf.remove(entry.body.id);
        this.onAnswer(entry, answer);
      } catch ({ kind, status, code, message, details }) {
        if (kind === "away" || kind === "login") {
          obstacle = kind;
          held.add(laneOf(entry));
          if (status === 500) continue;
          break;
        }
        const failed = { ...entry, problem: { kind, code, message, details } };
        this.shelf.put(entry.body.id, failed);
        this.onAnswer(failed, null);
      }
    }
    this.obstacle = obstacle;
    if (obstacle) this.#timer = setTimeout(() => this.flush(), RETRY);
  }
}
