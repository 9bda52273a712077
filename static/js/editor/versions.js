// Stored versions of a pair: its history, a conflict, and opinions to settle.

import { config } from "./api.js";
import { isEdited } from "./reducer.js";
import { Sentence } from "./sentence.js";
import { fromTerms, groupsOf, signature } from "./spans.js";
import { TermPair } from "./stage.js";
import { Button, CategoryTag, Dialog, Fetched, Term, html, t, when } from "./ui.js";

const spansOf = (terms) => fromTerms([terms, "confirmed"]);
const authorOf = ({ author, kind }) => author ?? (kind === "settlement" ? t("Both reviewers") : t("Import"));

/** The term pairs of one version that another lacks. */
function only(terms, others) {
  const known = new Set(groupsOf(spansOf(others)).map(signature));
  return groupsOf(spansOf(terms)).filter((group) => !known.has(signature(group)));
}

const Difference = ({ pair, group, sign, children }) => html`<li class=${sign === "−" ? "removed" : "added"}>
  ${sign && html`<span class="sign" role="img" aria-label=${sign === "−" ? t("removed") : t("added")}>${sign}</span>`}
  <${TermPair} pair=${pair} group=${group} /> <${CategoryTag} code=${group[0].category} /> ${children}
</li>`;

function Version({ pair, title, terms, against, onTake, children }) {
  const own = only(terms, against);
  const groups = new Set(own.map(([{ group }]) => group));
  const differs = (span) => (groups.has(span.group) ? "differs" : "");
  return html`<section class="version">
    <h3>${title}</h3>
    ${["zh", "en"].map((side) => html`<${Sentence} pair=${pair} side=${side} spans=${spansOf(terms)} classOf=${differs} />`)}
    <p class="muted">${own.length ? t("Only in this version:") : t("Nothing is only in this version.")}</p>
    <ul class="differences">
      ${own.map(
        (group) => html`<${Difference} pair=${pair} group=${group}>
        ${onTake && html`<${Button} onClick=${() => onTake(group)}>${t("Take")}<//>`}
      <//>`,
      )}
    </ul>
    ${children}
  </section>`;
}

export function Opinions({ session }) {
  const { pair } = session.work;
  return html`<section class="card opinions">
    <h2>${t("The reviewers disagree. What they share is marked below; take the rest from either.")}</h2>
    <div class="versions">
      ${pair.opinions.map(
        (opinion, index) => html`<${Version} pair=${pair} title=${opinion.author} terms=${opinion.terms}
        against=${pair.opinions.at(index - 1).terms} onTake=${(group) => session.dispatch({ type: "take", group })}>
        <${Button} onClick=${() => session.dispatch({ type: "load", terms: opinion.terms, state: opinion.state })}>${t("Use this version")}<//>
      <//>`,
      )}
    </div>
  </section>`;
}

export function Conflict({ session, entry, onClose }) {
  const { pair, body } = entry;
  const { agreed, superseded, successors } = entry.problem.details;
  const theirs = agreed?.terms ?? [];
  const button = (label, onClick) => html`<button type="button" onClick=${onClick}>${label}</button>`;
  return html`<${Dialog} wide title=${t("This pair was changed while you worked on it")} onClose=${onClose}>
    <p>${
      superseded
        ? t("Its text was repaired, so it can no longer be saved. Your version is kept in its history.")
        : t("Both versions are kept in its history. Choose the one that stands.")
    }</p>
    <div class="versions">
      <${Version} pair=${pair} title=${t("Your version")} terms=${body.terms} against=${theirs}>
        <div class="row">
          ${
            superseded
              ? successors.map((id, index) =>
                  button(t("Carry mine to the repaired pair") + (successors.length > 1 ? ` ${index + 1}` : ""), () =>
                    session.editRefused(entry, id),
                  ),
                )
              : [
                  button(t("Keep mine"), () => session.keepMine(entry)),
                  button(t("Edit mine"), () => session.editRefused(entry)),
                ]
          }
        </div>
      <//>
      <${Version} pair=${pair} title=${agreed ? `${authorOf(agreed)}, ${when(agreed.created)}` : t("Before your work")}
        terms=${theirs} against=${body.terms}>
        ${button(t("Keep theirs"), () => session.dismiss(entry))}
      <//>
    </div>
  <//>`;
}

/** Work on a pair that has been removed. It can go to a pair that has since been imported under the same id. */
export function Gone({ session, entry, onClose }) {
  const { pair, body, problem } = entry;
  const heirs = ({ results }) =>
    results.length
      ? results.map(
          ({ id, zh, en }) => html`<p><${Term} side="zh" text=${zh} /> <${Term} side="en" text=${en} />${" "}
        <button type="button" onClick=${() => session.editRefused(entry, id)}>${t("Carry mine to this pair")}</button></p>`,
        )
      : html`<p class="muted">${t("Your work stays in this browser. If the text is imported again, you can carry it over here.")}</p>`;
  return html`<${Dialog} title=${t("Your version")} onClose=${onClose}>
    <p>${problem.message}</p>
    <${Version} pair=${pair} title=${pair.key} terms=${body.terms} against=${[]} />
    <${Fetched} path="pairs/" query=${{ corpus: config.corpus, key: pair.key }}>${heirs}<//>
  <//>`;
}

export function History({ session, onClose }) {
  const { pair } = session.work;
  const restore = (revision) => {
    if (!isEdited(session.work) || confirm(t("Discard your unsaved work on {key}?", pair))) session.restore(revision);
  };
  const kinds = {
    review: t("review"),
    import: t("import"),
    bulk: t("batch"),
    undo: t("batch undone"),
    repair: t("text repair"),
    settlement: t("settlement"),
  };
  const standings = { opinion: t("independent opinion"), conflict: t("lost a conflict") };
  const entry = (revision, revisions) => {
    const before = revisions.find(({ id }) => id === revision.base)?.terms ?? [];
    const changes = [
      ["+", only(revision.terms, before)],
      ["−", only(before, revision.terms)],
    ];
    const reopens = revision.kind === "settlement" && !revision.author && revision.state !== "reviewed";
    const stands = revision === revisions.find(({ standing }) => standing === "agreed");
    return html`<li key=${revision.id}>
      <div class="row">
        <strong>${authorOf(revision)}</strong>
        <span class="muted">${when(revision.created)} · ${reopens ? t("open again, since an opinion changed") : kinds[revision.kind]}</span>
        ${standings[revision.standing] && html`<span class="badge warning">${standings[revision.standing]}</span>`}
        ${stands && html`<span class="badge success">${t("current")}</span>`}
        ${!stands && pair.editable && html`<button type="button" class="push" onClick=${() => restore(revision)}>${t("Restore")}</button>`}
      </div>
      <ul class="differences">
        ${changes.map(([sign, groups]) => groups.map((group) => html`<${Difference} pair=${pair} group=${group} sign=${sign} />`))}
        ${changes.every(([, groups]) => !groups.length) && html`<li class="muted">${t("No term was added or removed.")}</li>`}
      </ul>
    </li>`;
  };
  return html`<${Dialog} title=${t("History")} onClose=${onClose}>
    <${Fetched} path="pairs/${pair.id}/revisions/">
      ${(revisions) =>
        revisions.length
          ? html`<ol class="history">${revisions.map((revision) => entry(revision, revisions))}</ol>`
          : html`<p class="muted">${t("Nobody has saved this pair yet.")}</p>`}
    <//>
    ${pair.predecessors.map((id) => html`<p><button type="button" onClick=${() => session.open(id)}>${t("Open the pair as it was before its repair")}</button></p>`)}
  <//>`;
}
