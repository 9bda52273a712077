// The Define page: one entry at a time, beside the sentences that may define it.

import { config, pairUrl } from "../editor/api.js";
import { keyOf } from "../editor/keys.js";
import { Button, explain, html, LANGUAGES, render, t } from "../editor/ui.js";
import { MODEL_WRITTEN, offersOf, Session, SIDES } from "./session.js";

/** @typedef {import("./session.js").Entry} Entry */

const session = new Session(draw);
const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const conceptUrl = (/** @type {number} */ id) => config.conceptUrl.replace("/0/", `/${id}/`);
const edit = () => document.querySelector("textarea")?.focus();

/** Leaving a field lets the keys work on the next entry. */
function moving(/** @type {() => void} */ act) {
  return (/** @type {Event | undefined} */ event) => {
    // The second click of a double click would land on an entry that nobody has read.
    if (event instanceof MouseEvent && event.detail > 1) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    act();
    scrollTo(0, 0);
  };
}

const [save, skip, back] = [() => session.save(), () => session.skip(), () => session.back()].map(moving);

/** @type {Record<string, (event?: Event) => void>} */
const KEYS = {
  ...Object.fromEntries([1, 2, 3, MODEL_WRITTEN].map((number) => [number, () => session.take(number)])),
  Enter: save,
  e: edit,
  s: skip,
  b: back,
  z: () => session.undo(),
  "Ctrl+z": () => session.undo(),
  "Shift+z": () => session.redo(),
  "Ctrl+Shift+z": () => session.redo(),
  "Ctrl+y": () => session.redo(),
};

/** In a field, Enter saves and Escape leaves it, unless an input method wants them. */
function keyInField(/** @type {KeyboardEvent} */ event) {
  if (event.isComposing || event.keyCode === 229 || event.shiftKey) return;
  if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (!event.repeat) save(event);
}

function Progress() {
  const { outbox, entry, order } = session;
  const count = outbox.entries.length;
  const state = count ? "waiting" : entry && session.drafts.get(entry.id) ? "draft" : "saved";
  const waiting = outbox.obstacle || count > outbox.waiting.length ? t("Not saved yet: {count}", { count }) : t("Saving…");
  return html`${order && html`<span id="left">${t("Still to define: {count}", { count: session.left })}</span>`}
    <span id="save-state" class="muted" data-state=${state}>
      ${{ waiting, draft: t("Draft kept"), saved: t("All saved") }[state]}
    </span>`;
}

function Notices() {
  const { outbox, failure } = session;
  const obstacle = outbox.obstacle || failure?.kind;
  /** @type {(tone: string, ...parts: unknown[]) => unknown} */
  const notice = (tone, ...parts) => html`<div class="notice row ${tone}">${parts}</div>`;
  const dismiss = (/** @type {() => void} */ onClick) => html`<${Button} onClick=${onClick}>${t("Dismiss")}<//>`;
  const refused = outbox.entries
    .filter((sent) => sent.problem)
    .map((sent) => {
      const texts = sent.body.add.map((/** @type {{ text: string }} */ one) => one.text);
      const cause = t("The definition of {term} was not saved: {cause}", { term: sent.title, cause: sent.problem.message });
      return notice("error", [cause, ...texts].join("\n"), dismiss(() => outbox.remove(sent)));
    });
  const doubled = [...session.doubled].map(([id, term]) =>
    notice(
      "warning",
      t("Someone else has defined {term} too. Both definitions are kept.", { term }),
      html`<a href=${conceptUrl(id)} target="_blank">${t("Open the entry")}</a>`,
      dismiss(() => session.doubled.delete(id) && draw()),
    ),
  );
  const login = [
    t("Your login has expired. Your work is kept in this browser and sent once you log in as {name}.", { name: config.user }),
    html`<a class="button" href=${config.urls.login} target="_blank">${t("Log in")}</a>`,
  ];
  return html`<div role="status">
    ${session.atRisk && notice("error", t("This browser refuses to store your work. Keep the page open until all is saved."))}
    ${obstacle === "away" && notice("warning", t("The server is not answering. Go on: your work is kept in this browser and sent when it is back."))}
    ${obstacle === "login" && notice("warning", ...login)}
    ${obstacle === "refused" && notice("error", explain(failure))}
    ${refused}${doubled}
  </div>`;
}

/** @param {{ entry: Entry }} props */
function Heading({ entry }) {
  const allowed = entry.terms.filter((term) => term.status !== "deprecated");
  const heads = SIDES.flatMap((side) => entry.terms.find((term) => term.language === side) ?? []);
  const variants = allowed.filter((term) => !heads.includes(term)).slice(0, 6);
  const badge = session.saved.get(entry.id) ? t("defined") : session.skipped.get(entry.id) && t("skipped earlier");
  return html`<header class="row">
    <h2 class="headword" aria-live="polite">
      ${heads.map((term) => html`<span lang=${LANGUAGES[term.language]}>${term.text}</span> `)}
    </h2>
    <span class="muted">${variants.map((term) => term.text).join(" · ")}</span>
    ${badge && html`<span class="badge">${badge}</span>`}
    <a class="push" href=${conceptUrl(entry.id)} target="_blank">${t("Open the entry")}</a>
  </header>`;
}

/** @param {{ entry: Entry }} props */
function Offers({ entry }) {
  const offers = [...offersOf(entry)].map(
    ([number, offer]) => html`<li class="card ${session.draft.taken === number ? "taken" : ""}">
      <${Button} keys=${number} onClick=${() => session.take(number)}>${t("Take")}<//>
      ${SIDES.map(
        (side) => html`<p class="sentence" lang=${LANGUAGES[side]}>
          ${offer[side].map(({ text, marked }) => (marked ? html`<mark>${text}</mark>` : text))}
        </p>`,
      )}
      <p class="why muted">
        ${
          offer.pair
            ? [html`<a href=${pairUrl(offer.pair)} target="_blank">${offer.source}</a>`, ...offer.reasons.map((one) => ` · ${one}`)]
            : html`<span class="badge warning">${t("model-written, unreviewed")}</span>`
        }
      </p>
    </li>`,
  );
  const none = html`<p class="muted">${t("No sentence of this corpus has the term. Write a definition, or skip it.")}</p>`;
  return html`${!entry.sentences.length && none}<ul class="offers">${offers}</ul>`;
}

function Steps() {
  return html`<${Button} keys="B" disabled=${!session.trail.length} onClick=${back}>${t("Back")}<//>
    <${Button} keys="Z" disabled=${!session.undoable.length} onClick=${KEYS.z}>${t("Undo")}<//>
    <${Button} keys="⇧Z" disabled=${!session.redoable.length} onClick=${KEYS["Shift+z"]}>${t("Redo")}<//>`;
}

function Draft() {
  const { draft, best } = session;
  const labels = { zh: t("Definition in Chinese"), en: t("Definition in English") };
  const field = (/** @type {"zh" | "en" | "source"} */ name) => ({
    name,
    value: draft[name],
    maxlength: 20_000,
    onKeyDown: keyInField,
    onInput: (/** @type {{ target: HTMLInputElement }} */ { target }) => session.type(name, target.value),
  });
  const maySave = best || !session.isBlank || session.saved.get(session.entry?.id ?? 0);
  return html`<div class="card draft">
    ${SIDES.map((side) => html`<label>${labels[side]}<textarea class="sentence" lang=${LANGUAGES[side]} ...${field(side)} /></label>`)}
    <div class="row">
      <${Button} id="save" class="primary" keys="Enter" disabled=${!maySave} onClick=${save}>
        ${best ? t("Take {number} and next", { number: best }) : t("Save and next")}
      <//>
      <${Button} keys="E" onClick=${edit}>${t("Edit")}<//>
      <${Button} keys="S" onClick=${skip}>${t("Skip")}<//>
      <label class="source">${t("Source")}<input ...${field("source")} /></label>
      <${Steps} />
    </div>
  </div>`;
}

function Page() {
  const { entry, order } = session;
  const done = html`<div class="empty">
    <p>${t("Every entry of this glossary has a definition.")}</p>
    <p><a class="button primary" href=${config.nextUrl}>${t("Check the translation")}</a></p>
  </div>`;
  return html`<${Notices} />
    ${
      entry
        ? html`<section class="entry" key=${entry.id}><${Heading} entry=${entry} /><${Offers} entry=${entry} /><${Draft} /></section>`
        : html`${order?.length === 0 ? done : html`<p class="muted">${t("Loading…")}</p>`}<p class="row"><${Steps} /></p>`
    }`;
}

function draw() {
  render(html`<${Page} />`, element("define"));
  render(html`<${Progress} />`, element("progress"));
}

document.addEventListener("keydown", (event) => {
  const command = KEYS[keyOf(event)];
  if (!command || event.defaultPrevented) return;
  event.preventDefault();
  if (!event.repeat) command(); // a key that is held down must not save or skip what nobody has read
});
addEventListener("beforeunload", (event) => session.atRisk && event.preventDefault());
addEventListener("online", () => session.outbox.flush());

draw();
session.fetch();
session.outbox.flush();
