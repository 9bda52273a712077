// Whatever opens over the editor.

import { Occurrences } from "./occurrences.js";
import { focused } from "./reducer.js";
import { groupOf } from "./spans.js";
import { textAt } from "./text.js";
import { Dialog, html, t } from "./ui.js";
import { Conflict, Gone, History } from "./versions.js";

export function Dialogs({ session }) {
  const { dialog } = session;
  if (!dialog) return null;
  const { name, ...details } = dialog;
  const all = { help: Help, flag: Flag, history: History, conflict: Conflict, gone: Gone, occurrences: Everywhere };
  const Shown = all[name];
  // The browser reports a closed dialog a frame late, when a quick key may have opened the next.
  const onClose = () => session.dialog === dialog && session.set({ dialog: null });
  return html`<${Shown} key=${dialog} session=${session} onClose=${onClose} ...${details} />`;
}

function Flag({ session, onClose }) {
  const submit = (event) => {
    event.preventDefault();
    session.flag();
  };
  const onKeyDown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) submit(event);
  };
  return html`<${Dialog} title=${t("Flag this pair")} onClose=${onClose}>
    <form onSubmit=${submit}>
      <div class="field">
        <label for="comment">${t("What should someone look at?")}</label>
        <textarea id="comment" rows="3" maxlength="2000" value=${session.work.comment} onKeyDown=${onKeyDown}
          onInput=${(event) => session.dispatch({ type: "comment", text: event.target.value })} />
      </div>
      <button class="primary">${t("Flag")} <kbd aria-hidden="true">Enter</kbd></button>
    </form>
  <//>`;
}

function Everywhere({ session, onClose }) {
  const { work } = session;
  const span = focused(work);
  const [zh, en] = ["zh", "en"].map((side) => {
    const first = groupOf(work.spans, span).find((each) => each.side === side);
    return first ? textAt(work.pair, first) : "";
  });
  const title = t("Other occurrences of {term}", { term: [zh, en].filter(Boolean).join(" / ") });
  return html`<${Dialog} wide title=${title} onClose=${onClose}>
    <${Occurrences} zh=${zh} en=${en} category=${span.category} except=${work.pair.id} onDecided=${(batch) => session.decided(batch)} />
  <//>`;
}

function Help({ onClose }) {
  const sections = [
    [
      t("The pair"),
      [
        [["Enter"], t("Accept everything shown and move on")],
        [["S"], t("Skip")],
        [["B"], t("Go back")],
        [["Ctrl+S"], t("Save the decisions so far and stay")],
        [["Z", "Shift+Z"], t("Undo, redo")],
        [["F"], t("Flag with a comment")],
        [["H"], t("History")],
        [["G"], t("Guideline")],
      ],
    ],
    [
      t("The term in focus"),
      [
        [["1", "…", "9"], t("Set the category of both sides")],
        [["Space", "A"], t("Accept this term pair")],
        [["X", "Delete"], t("Reject this term pair")],
        [["Shift+X"], t("Remove this mark only, and keep its counterpart")],
        [["L"], t("Link another term to it")],
        [["U"], t("Unlink")],
        [["E"], t("No equivalent")],
        [["D"], t("Decide all its occurrences at once")],
      ],
    ],
    [
      t("Moving and marking"),
      [
        [["←", "→"], t("Previous or next term")],
        [["↑", "↓"], t("The other side")],
        [["N"], t("New term: move the cursor, then press Space")],
        [[",", "."], t("Move the end by a character (or Shift and arrows)")],
        [["<", ">"], t("Move the end by a word")],
        [["[", "]"], t("Move the start by a character")],
        [["{", "}"], t("Move the start by a word")],
        [["Esc"], t("Cancel, or leave the term")],
      ],
    ],
    [
      t("With the mouse"),
      [
        [[], t("Select text, or double-click a word, to mark a term.")],
        [[], t("The next selection on the other side is its counterpart.")],
        [[], t("Select across a term to resize it. Shift and click links another term to it.")],
        [[], t("Hold Alt to select text for copying.")],
      ],
    ],
  ];
  return html`<${Dialog} wide title=${t("Keys")} onClose=${onClose}>
    <div class="keys">
      ${sections.map(
        ([title, rows]) => html`<section>
        <h3>${title}</h3>
        <ul>${rows.map(
          ([keys, meaning]) => html`<li>
          ${keys.length > 0 && html`<span>${keys.map((key) => (key === "…" ? key : html`<kbd>${key}</kbd>`))}</span>`}${meaning}
        </li>`,
        )}</ul>
      </section>`,
      )}
    </div>
  <//>`;
}
