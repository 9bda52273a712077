// The Check page. The server draws the findings; this gives each decision a key and sends it through the outbox.

import { config, newId } from "../editor/api.js";
import { keyOf } from "../editor/keys.js";
import { Outbox } from "../editor/outbox.js";
import { t } from "../editor/ui.js";

/** @type {Record<string, string>} */
const KEYS = { 1: "replace", 2: "adopt", a: "allow", x: "dismiss" };

const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".finding")]);
/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const part = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));
/** @type {(card: HTMLElement) => HTMLInputElement} */
const commentOf = (card) => /** @type {HTMLInputElement} */ (part("input", card));
/** @type {(entry: any) => HTMLElement | null} */
const cardOf = (entry) => document.getElementById(`finding-${entry.finding}`);
/** @type {{ card: HTMLElement, decision: string }[]} */
const history = [];
const outbox = new Outbox(answered, report, "findings");
let current = cards[0];

/** @type {(card: HTMLElement | null, decision: string) => void} */
function draw(card, decision) {
  if (!card) return;
  card.dataset.decision = decision;
  for (const button of card.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(button.value === decision));
  }
}

/** @param {HTMLElement} card */
function send(card, decision = card.dataset.decision ?? "") {
  const { id, decision: before } = card.dataset;
  const body = { id: newId(), decision, comment: commentOf(card).value, author: config.user };
  draw(card, decision);
  // One lane, since two findings may be about one concept.
  const about = { finding: id, before, term: part("h2", card).textContent, lane: config.corpus };
  outbox.add({ path: `corpora/${config.corpus}/findings/${id}/`, body, ...about });
  report();
}

/** @type {(card: HTMLElement, decision: string) => void} */
function decide(card, decision) {
  history.push({ card, decision: card.dataset.decision ?? "" });
  send(card, decision);
}

function undo() {
  const last = history.pop() ?? (current?.dataset.decision && { card: current, decision: "" });
  if (!last) return;
  send(last.card, last.decision);
  visit(last.card);
}

/** @param {HTMLElement | null | undefined} element */
function visit(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

/** @param {number} by */
const move = (by) => visit(cards[cards.indexOf(current) + by] ?? (by > 0 ? document.getElementById("onward") : current));

/** @type {(entry: any, counts: Record<string, number> | null) => void} */
function answered(entry, counts) {
  if (!counts) return;
  if (!outbox.waiting.some((each) => each.finding === entry.finding)) draw(cardOf(entry), entry.body.decision);
  // The answer counts every category.
  if (new URLSearchParams(location.search).get("category") || entry.lane !== config.corpus) return;
  for (const [name, count] of Object.entries(counts)) {
    part(`[data-count=${name}]`).textContent = String(count);
  }
}

function report() {
  for (const entry of outbox.entries.filter((each) => each.problem)) {
    const notice = Object.assign(document.createElement("p"), { className: "notice error" });
    notice.textContent = t("The decision about {term} was not saved: {cause}", {
      term: entry.term,
      cause: entry.problem.message,
    });
    (cardOf(entry) ?? part("#problems")).prepend(notice);
    draw(cardOf(entry), entry.before);
    outbox.shelf.remove(entry.body.id);
  }
  const count = outbox.waiting.length;
  /** @type {Record<string, string>} */
  const obstacles = {
    away: t("The server is not answering. Go on: your work is kept in this browser and sent when it is back."),
    login: t("Your login has expired. Your work is kept in this browser and sent once you log in as {name}.", {
      name: config.user,
    }),
  };
  const state = part("#save-state");
  state.dataset.state = count ? "waiting" : "saved";
  if (!count) state.textContent = t("All saved");
  else if (!outbox.obstacle) state.textContent = t("Saving…");
  else state.textContent = `${t("Not saved yet: {count}", { count })} · ${obstacles[outbox.obstacle]}`;
}

for (const card of cards) {
  const comment = commentOf(card);
  card.addEventListener("focusin", () => {
    current = card;
  });
  comment.addEventListener("change", () => send(card));
  comment.addEventListener("keydown", (event) => {
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing && event.keyCode !== 229) visit(card);
  });
  for (const button of card.querySelectorAll("button")) {
    button.addEventListener("click", (event) => {
      // The second click of a double click must not take the first back.
      if (event.detail < 2) decide(card, button.value === card.dataset.decision ? "" : button.value);
    });
  }
}

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  const isOnCard = current?.contains(document.activeElement) || document.activeElement === document.body;
  if (KEYS[key] && isOnCard && current?.querySelector(`button[value=${KEYS[key]}]`)) {
    // A key that is held down must not decide what nobody has read.
    if (event.repeat) return;
    decide(current, KEYS[key]);
    move(1);
  } else if (key === "ArrowDown") move(1);
  else if (key === "ArrowUp") move(isOnCard ? -1 : 0);
  else if (key === "z" || key === "Ctrl+z") undo();
  else if (key === "c" && current) commentOf(current).focus();
  else return;
  event.preventDefault();
});

// Whatever page comes next must show, and deliver, the decisions that are still on their way.
document.addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || !outbox.waiting.length || outbox.obstacle || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await outbox.flush();
  location.assign(link.href);
});
addEventListener("pagehide", () => /** @type {HTMLElement} */ (document.activeElement)?.blur());

for (const entry of outbox.waiting) {
  const card = cardOf(entry);
  draw(card, entry.body.decision);
  if (card) commentOf(card).value = entry.body.comment;
}
current?.focus({ preventScroll: true });
outbox.flush();
