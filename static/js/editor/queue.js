// The pairs that come next, fetched and claimed ahead of time so that moving on never waits for the server.

import { call, config, newId } from "./api.js";

const AHEAD = 6;
const RETRY = 2000;
const REMEMBERED = 1000;
const TAB = "termbank:tab";

/** A page that is left hands its name to the next in the same tab. A copy of an open tab finds none, and gets its own. */
function tabName() {
  const name = stored((storage) => storage.getItem(TAB)) ?? newId();
  const forget = () => stored((storage) => storage.removeItem(TAB));
  forget();
  addEventListener("pageshow", forget);
  addEventListener("pagehide", () => stored((storage) => storage.setItem(TAB, name)));
  return name;
}

/** Where site data is blocked, a reload leaves its claim to expire. */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export class Queue {
  ahead = [];
  /** The server has said that nothing follows `ahead`. */
  ended = false;
  /** Why the last request failed, as a Failure. */
  failure = null;
  #tab = tabName();
  #after = null;
  #seen = new Set();
  #open = new Set(); // seen, but not known to be saved: a ranked queue would offer them again
  #release = new Set();
  #claimedAt = 0;
  #busy = false;
  #again = false;
  #timer;

  /** `currentId()` names the pair on screen; `onUpdate(pair)` gets the server's present view of it, or null. */
  constructor(currentId, onUpdate) {
    Object.assign(this, { currentId, onUpdate });
  }

  /** Nothing, after a long pause: others may hold these pairs by now, so the server is asked first if it is there. */
  take() {
    if (Date.now() - this.#claimedAt > config.claimSeconds * 1000 && !this.failure) {
      this.ended = false;
      return null;
    }
    const pair = this.ahead.shift();
    if (pair) this.continueAfter(pair.id);
    return pair;
  }

  continueAfter(id) {
    this.#after = id;
    this.pass(id);
  }

  pass(id) {
    this.#seen.add(id);
    this.#open.add(id);
    this.ahead = this.ahead.filter((pair) => pair.id !== id);
  }

  finished(id) {
    this.#open.delete(id);
  }

  giveUp(id) {
    this.#release.add(id);
  }

  async refresh() {
    if (!config.reviews) return;
    this.#again = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const release = [...this.#release];
    const exclude = [...this.#open].slice(-REMEMBERED);
    let current = null;
    try {
      const answer = await this.#ask({ count: AHEAD, current: this.currentId(), after: this.#after, exclude, release });
      release.forEach((id) => this.#release.delete(id));
      for (const { id } of this.ahead) this.#release.add(id);
      this.ahead = answer.pairs.filter((pair) => !this.#seen.has(pair.id));
      for (const { id } of this.ahead) this.#release.delete(id);
      this.ended = answer.pairs.length < AHEAD;
      this.failure = null;
      this.#claimedAt = Date.now();
      current = answer.current;
    } catch (failure) {
      this.failure = failure;
      if (failure.kind !== "refused") this.#timer = setTimeout(() => this.refresh(), RETRY);
    }
    this.#busy = false;
    this.onUpdate(current);
    if (this.#again) this.refresh();
  }

  /** The page is closing. The pair on screen stays claimed, since this may be a reload. */
  leave() {
    const release = [...this.#release, ...this.ahead.map((pair) => pair.id)];
    if (release.length) this.#ask({ count: 0, release }, { keepalive: true }).catch(() => {});
  }

  #ask(request, options) {
    return call("POST", `corpora/${config.corpus}/queue/`, { ...config.filters, tab: this.#tab, ...request }, options);
  }
}
