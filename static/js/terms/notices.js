// What the page says about decisions and the connection, and its two dialogs.

import { config } from "../editor/api.js";
import { BatchReport } from "../editor/occurrences.js";
import { Button, Dialog, Fetched, explain, html, t } from "../editor/ui.js";
import { headwords, titleOf } from "./rows.js";

/** @typedef {{ desk: import("./desk.js").Desk }} Props */

const MOST_LINES = 2000;

/** @param {Props} props */
export function Notices({ desk }) {
  const { outbox, entries } = desk;
  const waiting = entries.filter((entry) => !entry.problem).length;
  const notice = (/** @type {string} */ tone, /** @type {any[]} */ ...parts) =>
    html`<div class="notice row ${tone}">${parts}</div>`;
  const login = t("Your login has expired. Your work is kept in this browser and sent once you log in as {name}.", {
    name: config.user,
  });
  return html`<div class="term-notices" role="status">
    ${outbox.shelf.unstored.size > 0 && notice("error", t("This browser refuses to store your work. Keep the page open until all is saved."))}
    ${outbox.obstacle === "away" && notice("warning", t("The server is not answering. Go on: your work is kept in this browser and sent when it is back."))}
    ${outbox.obstacle === "login" && notice("warning", login, html`<a class="button" href=${config.urls.login} target="_blank">${t("Log in")}</a>`)}
    ${entries
      .filter((entry) => entry.problem)
      .map((entry) =>
        notice(
          "error",
          t("{term} was not saved: {message}", { term: entry.lane, message: entry.problem.message }),
          html`<${Button} onClick=${() => outbox.remove(entry)}>${t("Close")}<//>`,
        ),
      )}
    <div class="row last">
      <span>${desk.typed.waiting ? t("Looking up terms: {count} left", { count: desk.typed.waiting }) : said(desk)}</span>
      ${desk.steps.length > 0 && html`<${Button} class="plain" keys="Z" onClick=${() => desk.undo()}>${t("Undo")}<//>`}
      ${
        config.reviews &&
        html`<span id="saving" class="muted push" aria-live="off" data-waiting=${waiting}>
          ${waiting ? t("To be saved: {count}", { count: waiting }) : desk.steps.length > 0 && t("Saved")}</span>`
      }
    </div>
  </div>`;
}

/** @param {Props["desk"]} desk */
function said({ notice }) {
  if (!notice)
    return config.reviews ? t("Decide each row once. Those that you accept make this corpus’s glossary.") : "";
  const rows = notice.step?.rows ?? [];
  const term = rows.length === 1 ? titleOf(headwords(rows[0])) : t("{count} rows", { count: rows.length });
  /** @type {Record<string, string>} */
  const texts = {
    accept: config.curates ? t("Approved {term}.", { term }) : t("Accepted {term}.", { term }),
    reject: t("Rejected {term}.", { term }),
    takeBack: t("Took back the decision on {term}.", { term }),
    undone: t("Took back the decision on {term}.", { term }),
    nothingToUndo: t("Earlier decisions can be taken back under Accepted and Rejected."),
    nothingTicked: t("Nothing is ticked."),
    renewed: t("The list has been renewed. Reload the page to see it."),
  };
  return texts[notice.name] ?? explain(notice.failure);
}

/** @param {Props} props */
export function Dialogs({ desk }) {
  const { dialog } = desk;
  const onClose = () => desk.dialog === dialog && desk.set({ dialog: "" });
  if (dialog === "add") return html`<${Adding} desk=${desk} onClose=${onClose} />`;
  if (dialog === "batches") return html`<${Batches} desk=${desk} onClose=${onClose} />`;
  return dialog === "help" && html`<${Help} onClose=${onClose} />`;
}

/** @param {Props & { onClose: () => void }} props */
function Adding({ desk, onClose }) {
  const submit = (/** @type {any} */ event) => {
    event.preventDefault();
    const field = event.target.elements.lines;
    /** @type {string[]} */
    const lines = field.value
      .split(/[\r\n]+/)
      .map((/** @type {string} */ line) => line.trim())
      .filter((/** @type {string} */ line) => /[\p{L}\p{N}]/u.test(line));
    const long = lines.find((line) => Array.from(line).length > config.longestTerm);
    if (long)
      field.setCustomValidity(
        t("“{term}…” is too long for a term. Put each term on a line of its own.", { term: long.slice(0, 30) }),
      );
    else if (lines.length > MOST_LINES)
      field.setCustomValidity(t("Add at most {count} terms at a time.", { count: MOST_LINES }));
    if (!field.reportValidity()) return;
    onClose();
    desk.add([...new Set(lines)]);
  };
  const onKeyDown = (/** @type {any} */ event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  return html`<${Dialog} title=${t("Add terms")} onClose=${onClose}>
    <form onSubmit=${submit}>
      <div class="field">
        <label for="lines">${t("Type a term, or paste a list with one term on each line")}</label>
        <div class="helptext">${t("Either language will do: the counterpart and the sentences are looked up. Shift+Enter begins a new line.")}</div>
        <textarea id="lines" name="lines" rows="8" required onKeyDown=${onKeyDown}
          onInput=${(/** @type {any} */ event) => event.target.setCustomValidity("")}></textarea>
      </div>
      <button class="primary">${t("Look up")}</button>
    </form>
  <//>`;
}

/** @param {Props & { onClose: () => void }} props */
function Batches({ desk, onClose }) {
  const line = (/** @type {any} */ batch) =>
    html`<li key=${batch.id} class="row"><strong>${batch.author}</strong><${BatchReport} batch=${batch} onUndone=${() => desk.filter({})} /></li>`;
  return html`<${Dialog} title=${t("Recent batches")} onClose=${onClose}>
    <p class="muted">${t("A batch marks or rejects a term in many sentences, as Decide everywhere does in sentence review.")}</p>
    <${Fetched} path="corpora/${config.corpus}/decisions/">${(/** @type {any[]} */ batches) => html`<ul class="batches">${batches.map(line)}</ul>`}<//>
  <//>`;
}

/** @param {{ onClose: () => void }} props */
function Help({ onClose }) {
  /** @type {[string, [string[], string][]][]} */
  const sections = [
    [
      t("The row"),
      [
        [["Enter", "A"], t("Accept the ticked terms as one concept")],
        [["X"], t("Reject the ticked term pairs, in every corpus")],
        [["Z"], t("Undo")],
        [["↑", "↓"], t("Go to another row")],
        [["Shift+↓"], t("Select several rows")],
        [["1", "…", "9"], t("Set the category; 0 leaves it open")],
        [["U"], t("Take an earlier decision back")],
        [["N"], t("Add terms")],
        [["/"], t("Search the rows")],
      ],
    ],
    [
      t("The term in focus"),
      [
        [["←", "→"], t("Choose a term and see its sentences")],
        [["Space"], t("Tick or untick it")],
        [["E"], t("Respell")],
        [["[", "]"], t("Move its start")],
        [[",", "."], t("Move its end")],
        [["H"], t("Make headword")],
        [["S"], t("Give it a row of its own")],
      ],
    ],
  ];
  return html`<${Dialog} wide title=${t("Keys")} onClose=${onClose}>
    <div class="keys">${sections.map(
      ([title, lines]) =>
        html`<section><h3>${title}</h3><ul>${lines.map(
          ([keys, does]) =>
            html`<li><span>${keys.map((key) => (key === "…" ? key : html`<kbd>${key}</kbd>`))}</span>${does}</li>`,
        )}</ul></section>`,
    )}</div>
  <//>`;
}
