// The keyboard, and the commands that keys and buttons share.

import { categoryOn, keyOf } from "../editor/keys.js";
import { textOf } from "../editor/text.js";
import { changed, promoted, respelt, split, withBlank } from "./rows.js";

/**
 * @typedef {import("./desk.js").Desk} Desk
 * @typedef {(desk: Desk) => void} Command
 * @typedef {import("./rows.js").Row} Row
 * @typedef {import("./rows.js").Term} Term
 */

/** @type {(change: (desk: Desk, row: Row, term: Term) => void) => Command} */
const onTerm = (change) => (desk) => desk.row && desk.term && !desk.row.decision && change(desk, desk.row, desk.term);

/** @type {(by: number) => Command} */
const move = (by) => (desk) => desk.go(desk.at + by);

/** @type {(by: number) => Command} */
const extend = (by) => (desk) => {
  const from = desk.at;
  desk.go(from + by);
  desk.select(desk.listing.rows.slice(Math.min(from, desk.at), Math.max(from, desk.at) + 1), true);
};

/** @type {(by: number) => Command} */
const step = (by) => (desk) => {
  const count = desk.row?.terms.length ?? 1;
  desk.set({ focus: (desk.focus + by + count) % count });
};

/**
 * Move an edge of the term in its first sentence, by a Chinese character or an English word.
 * @type {(edge: "start" | "end", by: number) => Command}
 */
const resize = (edge, by) =>
  onTerm((desk, row, term) => {
    const { side, text } = term;
    const places = desk.places
      .of(row, term)
      .found.flatMap(({ zh, en, spans }) =>
        spans.filter((span) => span.side === side).map((span) => ({ zh, en, ...span })),
      );
    const alone = { zh: text, en: text, side, start: 0, end: Array.from(text).length };
    const source = term.source ?? places.find((place) => place.text === text) ?? places[0] ?? alone;
    const sentence = textOf(source, side);
    const range = sentence.resized(source, edge, by, side === "zh" ? "character" : "word");
    if (range) desk.put(respelt(row, term, sentence.slice(range.start, range.end), { ...source, ...range }));
  });

/** @type {(side: import("./rows.js").Side) => Command} */
export const addTerm = (side) =>
  onTerm((desk, row) => {
    const longer = withBlank(row, side);
    desk.put(longer);
    desk.set({ focus: longer.terms.findIndex((term) => term.side === side && !term.text), editing: true });
  });

/** @type {Record<string, Command>} */
export const COMMANDS = {
  accept: (desk) => desk.accept(),
  reject: (desk) => desk.reject(),
  undo: (desk) => desk.undo(),
  takeBack: (desk) => desk.takeBack(),
  tick: onTerm((desk, row, term) => desk.put(changed(row, term, { ticked: !term.ticked }))),
  edit: onTerm((desk) => desk.set({ editing: true })),
  promote: onTerm((desk, row, term) => {
    desk.focus = row.terms.findIndex(({ side }) => side === term.side);
    desk.put(promoted(row, term));
  }),
  split: onTerm((desk, row, term) => {
    const parts = split(row, term);
    if (parts.length) desk.focus = 0;
    desk.put(...parts);
  }),
  add: (desk) => desk.set({ dialog: "add" }),
  help: (desk) => desk.set({ dialog: "help" }),
};

/** @type {Record<string, Command>} */
const MOVES = {
  ArrowDown: move(1),
  j: move(1),
  ArrowUp: move(-1),
  k: move(-1),
  PageDown: move(10),
  PageUp: move(-10),
  "Shift+ArrowDown": extend(1),
  "Shift+ArrowUp": extend(-1),
  ArrowRight: step(1),
  ArrowLeft: step(-1),
};

/** @type {Record<string, Command>} */
const KEYS = {
  Enter: COMMANDS.accept,
  a: COMMANDS.accept,
  x: COMMANDS.reject,
  z: COMMANDS.undo,
  "Ctrl+z": COMMANDS.undo,
  u: COMMANDS.takeBack,
  " ": COMMANDS.tick,
  e: COMMANDS.edit,
  h: COMMANDS.promote,
  s: COMMANDS.split,
  n: COMMANDS.add,
  "?": COMMANDS.help,
  "[": resize("start", -1),
  "]": resize("start", 1),
  ",": resize("end", -1),
  ".": resize("end", 1),
  0: (desk) => desk.categorise(""),
  "/": () => document.getElementById("term-search")?.focus(),
  Escape: (desk) => desk.set({ selected: new Set() }),
};

const CONTROLS = "select, button, a, input[type=checkbox]";

/** @param {Desk} desk */
export function listen(desk) {
  /** @type {Element | null} The control that the pointer last used. */
  let pointed = null;
  let tabbed = false;
  document.addEventListener("pointerdown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    desk.touched = true;
    pointed = target.closest(CONTROLS);
    tabbed = false;
    // The page's buttons take no focus, so a field would keep it, and with it a text that is not yet in the row.
    const field = document.activeElement;
    if (field instanceof HTMLInputElement && field !== target) field.blur();
  });
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    tabbed ||= event.key === "Tab";
    // A menu or button keeps the focus after use. It gets the arrows and Enter only if the keyboard led to it.
    const wasUsed = !tabbed && (target === pointed || target.matches("select, input"));
    const yields = target.matches(CONTROLS) && (wasUsed || /^(\S|Escape)$/.test(event.key));
    const { key: name, keyCode, isComposing, ctrlKey, metaKey, altKey, shiftKey } = event;
    const modifiers = { keyCode, isComposing, ctrlKey, metaKey, altKey, shiftKey };
    const key = keyOf({ key: name, ...modifiers, target: yields ? document.body : target });
    const category = categoryOn(key);
    const command = category ? () => desk.categorise(category) : (MOVES[key] ?? KEYS[key]);
    if (!command) return;
    event.preventDefault();
    if (yields) target.blur();
    desk.touched = true;
    // A key that is held down must not decide what nobody has read.
    if (!event.repeat || key in MOVES) command(desk);
  });
}
