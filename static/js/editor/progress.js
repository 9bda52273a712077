// How much of the corpus is reviewed: the server's figures when the page was drawn, and every save since.

/** @typedef {{ id: number, state: string, aside: boolean }} Pair */

export class Progress {
  /** @type {Map<number, string>} */
  #states = new Map();

  /**
   * @param {{ reviewed: number, total: number, aside: number }} figures pairs set aside join the total when reviewed
   * @param {boolean} withAside whether the queue holds those pairs, so that they count from the start
   */
  constructor({ reviewed, total, aside }, withAside) {
    this.withAside = withAside;
    this.reviewed = reviewed;
    this.total = total + (withAside ? aside : 0);
    this.aside = withAside ? 0 : aside;
  }

  /**
   * @param {Pair} pair as it was before a save
   * @param {string} state as the save left it
   */
  note(pair, state) {
    const change = Number(state === "reviewed") - Number((this.#states.get(pair.id) ?? pair.state) === "reviewed");
    this.#states.set(pair.id, state);
    this.reviewed += change;
    if (pair.aside && !this.withAside) {
      this.total += change;
      this.aside -= change;
    }
  }
}
