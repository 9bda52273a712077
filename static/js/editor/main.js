// The review page.

import { config } from "./api.js";
import { Aside } from "./aside.js";
import { Dialogs } from "./dialogs.js";
import { COMMANDS, listen, run } from "./keys.js";
import { BatchReport } from "./occurrences.js";
import { isEdited } from "./reducer.js";
import { Session } from "./session.js";
import { Announcement, Hint, Stage, TermList, Tools } from "./stage.js";
import { Button, explain, html, render, t } from "./ui.js";
import { Opinions } from "./versions.js";

function Editor({ session }) {
  const { work } = session;
  const command = (action, label, keys, attributes = {}) =>
    html`<${Button} keys=${keys} onClick=${() => run(session, action)} ...${attributes}>${label}<//>`;
  const editable = work?.pair.editable;
  return html`
    ${work ? html`<${Pair} session=${session} command=${command} />` : html`<${End} session=${session} />`}
    <div class="dock">
      <${Notices} session=${session} />
      <div class="row controls">
        ${command(COMMANDS.back, t("Back"), "B", { disabled: !session.trail.length && !work?.pair.before })}
        ${
          editable && [
            command({ type: "undo" }, t("Undo"), "Z", { disabled: !work.past.length, repeats: true }),
            command({ type: "redo" }, t("Redo"), "⇧Z", { disabled: !work.future.length, repeats: true }),
            command(COMMANDS.flag, t("Flag"), "F"),
          ]
        }
        <${SaveState} session=${session} />
        ${editable && command(COMMANDS.skip, t("Skip"), "S")}
        ${work && command(COMMANDS.save, editable ? t("Accept and next") : t("Next"), "Enter", { class: "primary", id: "accept" })}
      </div>
    </div>
    <${Dialogs} session=${session} />`;
}

function Pair({ session, command }) {
  const { work } = session;
  const { pair } = work;
  const states = { partly_reviewed: t("partly reviewed"), reviewed: t("reviewed") };
  const button = (id, label) => html` <${Button} onClick=${() => session.open(id)}>${label}<//>`;
  return html`
    ${
      pair.superseded &&
      html`<div class="notice warning">
      ${t("The text of this pair was repaired. This is the old text, which cannot be edited.")}
      ${pair.successors.map((id) => button(id, t("Open the repaired pair")))}
    </div>`
    }
    ${pair.opinions.length > 0 && html`<${Opinions} session=${session} />`}
    <section class="card pair" aria-label=${t("The pair")}>
      <div class="row about">
        <span class="muted place">${pair.document} · ${pair.key}</span>
        ${states[pair.state] && html`<span class="badge ${pair.state === "reviewed" ? "success" : ""}">${states[pair.state]}</span>`}
        ${pair.blind && html`<span class="badge running" title=${t("Suggestions and others' work are hidden for this pair.")}>${t("blind")}</span>`}
        ${pair.aside && html`<span class="badge">${t("example, formula, code or reference")}</span>`}
        ${pair.claimed_by && html`<span class="badge warning">${t("{name} is working on this pair", { name: pair.claimed_by })}</span>`}
        <span class="push"></span>
        ${pair.editable && html`<a class="muted" href="${config.urls.repair}?pair=${pair.id}">${t("Repair the text")}</a>`}
        ${command(COMMANDS.history, t("History"), "H", { class: "plain" })}
        ${command(COMMANDS.help, t("Keys"), "?", { class: "plain" })}
      </div>
      <${Stage} session=${session} />
      <${Hint} work=${work} />
      ${pair.editable && html`<${Tools} session=${session} />`}
      <${TermList} session=${session} />
      <${Announcement} work=${work} />
    </section>`;
}

function End({ session: { queue, outbox, progress } }) {
  if (!queue.ended) return html`<p class="empty">${queue.failure ? explain(queue.failure) : t("Loading…")}</p>`;
  const done = progress.reviewed >= progress.total && !outbox.entries.length;
  return html`<div class="empty" id="end">
    <h2>${done && !progress.aside ? t("Every pair has been reviewed.") : t("This is the end of the queue.")}</h2>
    <p>${done ? t("The confirmed terms are in the termbase, and the corpus is ready to export.") : t("Pairs that you skipped, that others held or that need a second opinion may still be waiting.")}</p>
    ${
      progress.aside > 0 &&
      html`<p><a href="${config.urls.review}?aside=on">
      ${t("Review the examples, formulas, code and references too ({count})", { count: progress.aside.toLocaleString() })}
    </a></p>`
    }
    <a class="button" href=${done ? config.urls.corpus : config.urls.review + location.search}>
      ${done ? t("Go to the overview") : t("Start again from the top")}
    </a>
  </div>`;
}

function SaveState({ session: { outbox, work } }) {
  const count = outbox.entries.length;
  const state = count ? "waiting" : work && isEdited(work) ? "draft" : "saved";
  const waiting =
    outbox.obstacle || count > outbox.waiting.length ? t("Not saved yet: {count}", { count }) : t("Saving…");
  const text = { waiting, draft: t("Draft kept"), saved: t("All saved") }[state];
  return html`<span id="save-state" class="push muted" data-state=${state}>${config.reviews && text}</span>`;
}

function Notices({ session }) {
  const { outbox, queue, batch, work } = session;
  const obstacle = outbox.obstacle || queue.failure?.kind;
  const drafts = session.drafts.all().filter(({ pair }) => pair.id !== work?.pair.id && pair.corpus === config.corpus);
  const button = (label, onClick) => html`<${Button} onClick=${onClick}>${label}<//>`;
  const notice = (tone, ...parts) => html`<div class="notice row ${tone}">${parts}</div>`;
  const problem = (entry) => {
    const {
      pair: { key },
      problem: { kind, code, message },
    } = entry;
    const open = () => (code === "gone" ? session.set({ dialog: { name: "gone", entry } }) : session.editRefused(entry));
    if (kind === "conflict") {
      const compare = button(t("Compare the versions"), () => session.set({ dialog: { name: "conflict", entry } }));
      return notice("warning", t("Pair {key} was changed while you worked on it.", { key }), compare);
    }
    return notice(
      "error",
      t("Pair {key} was not saved: {message}", { key, message }),
      entry.body.comment,
      entry.body.terms && button(t("Open"), open),
      button(t("Discard"), () => confirm(t("Discard your unsaved work on {key}?", { key })) && session.dismiss(entry)),
    );
  };
  return html`<div class="notices" role="status">
    ${session.atRisk && notice("error", t("This browser refuses to store your work. Keep the page open until all is saved."))}
    ${obstacle === "away" && notice("warning", t("The server is not answering. Go on: your work is kept in this browser and sent when it is back."))}
    ${
      obstacle === "login" &&
      notice(
        "warning",
        t("Your login has expired. Your work is kept in this browser and sent once you log in as {name}.", {
          name: config.user,
        }),
        html`<a class="button" href=${config.urls.login} target="_blank">${t("Log in")}</a>`,
      )
    }
    ${outbox.entries.filter((entry) => entry.problem).map(problem)}
    ${
      drafts.length > 0 &&
      notice(
        "",
        t("Other pairs with unsaved work: {count}", { count: drafts.length }),
        button(t("Open {key}", drafts[0].pair), () => session.open(drafts[0].pair.id)),
        button(
          t("Discard"),
          () =>
            confirm(t("Discard your unsaved work on {key}?", drafts[0].pair)) &&
            session.discardDraft(drafts[0].pair.id),
        ),
      )
    }
    ${
      batch &&
      notice(
        "success",
        html`<${BatchReport} key=${batch.id} batch=${batch} onUndone=${() => session.undone()} />`,
        html`<${Button} class="plain push" onClick=${() => session.set({ batch: null })}>${t("Close")}<//>`,
      )
    }
  </div>`;
}

const Progress = ({ session: { progress: { reviewed, total } } }) => html`
  <span class="muted">${t("{count} of {total} reviewed", { count: reviewed.toLocaleString(), total: total.toLocaleString() })}</span>
  <progress aria-label=${t("Progress")} value=${reviewed} max=${total || 1} />`;

const [editor, aside, progress, filters] = ["editor", "beside", "progress", "filters"].map((id) =>
  document.getElementById(id),
);
const session = new Session(() => {
  const key = session.work?.pair.key ?? "";
  if (editor.dataset.pair !== key) scrollTo(0, 0);
  editor.dataset.pair = key;
  editor.setAttribute("aria-busy", session.lookups > 0);
  render(html`<${Editor} session=${session} />`, editor);
  render(html`<${Aside} session=${session} />`, aside);
  render(html`<${Progress} session=${session} />`, progress);
});
listen(session);
session.start();
filters?.elements.order.addEventListener("change", () => filters.requestSubmit());
