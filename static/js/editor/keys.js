// The keyboard, and the commands that keys and buttons share.

import { config } from "./api.js";
import { focused } from "./reducer.js";

const resize = (edge, by, unit) => ({ type: "resize", edge, by, unit });

/** A command is an action for the reducer, or a function of the session. */
export const COMMANDS = {
  save: (session) => session.save(),
  saveSoFar: (session) => session.save(false),
  skip: (session) => session.skip(),
  back: (session) => session.back(),
  help: (session) => session.set({ dialog: { name: "help" } }),
  guideline: () => document.getElementById("guideline").toggleAttribute("open"),
  history: (session) => session.work && session.set({ dialog: { name: "history" } }),
  flag: (session) => session.work && config.reviews && session.set({ dialog: { name: "flag" } }),
  everywhere: (session) => {
    if (!session.work?.pair.editable || session.work.pair.blind) return;
    if (focused(session.work)) session.set({ dialog: { name: "occurrences" } });
    else session.dispatch({ type: "notice", notice: "chooseTerm" });
  },
};

/** Enter and Space first finish a selection or a link that is under way. */
const finishing = (otherwise) => (session) => {
  const { cursor, linking } = session.work ?? {};
  run(session, cursor ? { type: "select", range: cursor } : linking ? { type: "link" } : otherwise);
};

const KEYS = {
  Enter: finishing(COMMANDS.save),
  " ": finishing({ type: "accept" }),
  Escape: { type: "escape" },
  ArrowLeft: { type: "step", by: -1 },
  ArrowRight: { type: "step", by: 1 },
  ArrowUp: { type: "cross" },
  ArrowDown: { type: "cross" },
  "Shift+ArrowLeft": resize("end", -1, "character"),
  "Shift+ArrowRight": resize("end", 1, "character"),
  ",": resize("end", -1, "character"),
  ".": resize("end", 1, "character"),
  "<": resize("end", -1, "word"),
  ">": resize("end", 1, "word"),
  "Ctrl+Shift+ArrowLeft": resize("end", -1, "word"),
  "Ctrl+Shift+ArrowRight": resize("end", 1, "word"),
  "[": resize("start", -1, "character"),
  "]": resize("start", 1, "character"),
  "{": resize("start", -1, "word"),
  "}": resize("start", 1, "word"),
  n: { type: "cursor" },
  a: { type: "accept" },
  x: { type: "reject" },
  Delete: { type: "reject" },
  Backspace: { type: "reject" },
  "Shift+x": { type: "remove" },
  l: { type: "link" },
  u: { type: "unlink" },
  e: { type: "noEquivalent" },
  z: { type: "undo" },
  "Ctrl+z": { type: "undo" },
  "Shift+z": { type: "redo" },
  "Ctrl+Shift+z": { type: "redo" },
  "Ctrl+y": { type: "redo" },
  "Ctrl+s": COMMANDS.saveSoFar,
  s: COMMANDS.skip,
  b: COMMANDS.back,
  f: COMMANDS.flag,
  d: COMMANDS.everywhere,
  h: COMMANDS.history,
  g: COMMANDS.guideline,
  "?": COMMANDS.help,
};

export function run(session, command) {
  if (typeof command === "function") command(session);
  else session.dispatch(command);
}

/** The key's name, as "Ctrl+Shift+z"; empty if it belongs to an input method, a field, a dialog or a button. */
export function keyOf(event) {
  const { key, target } = event;
  if (event.isComposing || event.keyCode === 229 || !key || document.querySelector("dialog[open]")) return "";
  if (target.closest("input:not([type=checkbox]), textarea, select")) return "";
  if (["Enter", " "].includes(key) && target.closest("button, a, summary, input")) return "";
  // Shift and AltGr are part of typing a digit or a sign, which differs from one layout to the next.
  const isSign = key.length === 1 && !/[a-z ]/i.test(key);
  if (isSign && !event.metaKey && event.ctrlKey === event.altKey) return key;
  if (event.altKey) return "";
  const name = key.length === 1 ? key.toLowerCase() : key;
  return (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.shiftKey ? "Shift+" : "") + name;
}

export const categoryOn = (key) => (/^[1-9]$/.test(key) ? config.categories[key - 1]?.code : undefined);

export function listen(session) {
  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const command = categoryOn(key) ? { type: "category", code: categoryOn(key) } : KEYS[key];
    if (!command) return;
    event.preventDefault();
    // A key that is held down must not accept, skip or reject what nobody has read.
    if (!event.repeat || ["step", "resize", "undo", "redo"].includes(command.type)) run(session, command);
  });
}
