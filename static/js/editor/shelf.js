// Values that outlive the page, kept apart for each account.

import { config } from "./api.js";

export class Shelf {
  /** What the browser refused to store. It lasts only as long as the page. */
  unstored = new Map();

  constructor(name) {
    this.prefix = `termbank:${config.account}:${name}:`;
  }

  put(id, value) {
    try {
      localStorage.setItem(this.prefix + id, JSON.stringify(value));
      this.unstored.delete(String(id));
    } catch {
      this.unstored.set(String(id), value);
    }
  }

  get(id) {
    return this.unstored.get(String(id)) ?? JSON.parse(stored()?.getItem(this.prefix + id) ?? "null");
  }

  remove(id) {
    this.unstored.delete(String(id));
    stored()?.removeItem(this.prefix + id);
  }

  all() {
    const keys = Object.keys(stored() ?? {}).filter((key) => key.startsWith(this.prefix));
    const ids = new Set([...keys.map((key) => key.slice(this.prefix.length)), ...this.unstored.keys()]);
    return [...ids].map((id) => this.get(id)).filter(Boolean);
  }
}

/** Even looking at localStorage throws where site data is blocked. */
function stored() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
