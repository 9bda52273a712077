// The two sentences, the tools that act on the term in focus, and the list of term pairs.

import { config } from "./api.js";
import { run } from "./keys.js";
import { focused, wants } from "./reducer.js";
import { Sentence, selectedRange } from "./sentence.js";
import { groupOf, groupsOf, isLinked, linkNumbers } from "./spans.js";
import { textAt } from "./text.js";
import { Button, CategoryTag, Component, Term, categoryName, html, percent, t } from "./ui.js";

const SIDES = ["zh", "en"];

export class Stage extends Component {
  #element;
  #pressed = null;
  #pointed = null;

  componentDidMount() {
    document.addEventListener("mouseup", this.#release);
    this.#element.focus({ preventScroll: true });
  }

  componentDidUpdate() {
    const pointed = this.#element.querySelector(".cursor") ?? this.#element.querySelector(".focus");
    if (pointed !== this.#pointed || pointed?.matches(".cursor")) pointed?.scrollIntoView({ block: "nearest" });
    this.#pointed = pointed;
  }

  componentWillUnmount() {
    document.removeEventListener("mouseup", this.#release);
  }

  #press = (event) => {
    this.#pressed = event.button === 0 && !event.altKey ? event.target : null; // with Alt, text is selected for copying
    if (event.shiftKey) getSelection().removeAllRanges();
  };

  #release = (event) => {
    const { session } = this.props;
    const pressed = this.#pressed;
    this.#pressed = null;
    if (!pressed) return;
    const range = session.work.pair.editable && selectedRange(this.#element, session.work.pair);
    const id = Number(pressed.closest("mark")?.dataset.id);
    if (range) {
      getSelection().removeAllRanges();
      // A double click on a term would otherwise shrink it to one of its words.
      if (!(id && event.detail > 1)) session.dispatch({ type: "select", range, extend: event.shiftKey });
    } else if (id) session.dispatch({ type: event.shiftKey && focused(session.work) ? "link" : "focus", id });
  };

  render({ session: { work } }) {
    const span = focused(work);
    const source = work.spans.find(({ id }) => id === work.linking);
    const classOf = (each) =>
      each === span ? "focus" : [span?.group, source?.group].includes(each.group) ? "related" : "";
    return html`<div class="stage" role="application" tabindex="0" aria-label=${t("Sentence pair")} aria-describedby="hint"
      ref=${(element) => (this.#element = element ?? this.#element)} onMouseDown=${this.#press}>
      ${SIDES.map((side) => html`<${Sentence} key=${side} ...${work} side=${side} classOf=${classOf} />`)}
    </div>`;
  }
}

/** One line that says what just went wrong, or else what can be done now. */
export const Hint = ({ work }) => html`<p id="hint" class=${work.notice ? "hint alert" : "hint"}>${hintFor(work)}</p>`;

function hintFor(work) {
  const span = focused(work);
  const notices = {
    readOnly: t("This pair is read-only."),
    chooseTerm: t("Choose a term first: click it, or use the arrow keys."),
    chooseCategory: t("This term needs a category: press 1 to 9."),
    blocked: t("Another term is in the way. Select across both to join them."),
    otherSide: t("A link needs a term on each side."),
    restored: t("Your unsaved work on this pair has been brought back."),
    draftKept: t("Your work is kept in this browser until you finish the pair."),
    away: t("The server is not answering."),
  };
  let hint = t("Select a missed term, or click a term to correct it.");
  if (!work.pair.editable) hint = notices.readOnly;
  else if (work.cursor) hint = t("Arrows move, Shift and arrows extend, Space marks the term.");
  else if (work.linking) hint = t("Click or select the term to link, or choose it with the arrows and press Space.");
  else if (work.fresh && span && isLinked(work.spans, span))
    hint = t("If this is the wrong counterpart, select the right one.");
  else if (wants(work)) hint = t("Select its counterpart on the other side, or press Esc to leave it unlinked.");
  else if (span) hint = t("Select across a term to resize it. Shift and click links another term to it.");
  return notices[work.notice] ?? hint;
}

export function Tools({ session }) {
  const { work } = session;
  const span = focused(work);
  const tool = (command, label, keys, attributes = {}) =>
    html`<${Button} disabled=${!span} keys=${keys} onClick=${() => run(session, command)} ...${attributes}>${label}<//>`;
  const steps = [
    [-1, "word", "«", t("one word left")],
    [-1, "character", "‹", t("one character left")],
    [1, "character", "›", t("one character right")],
    [1, "word", "»", t("one word right")],
  ];
  const edge = (name, label) => html`<span class="edge" role="group" aria-label=${label}>
    <span aria-hidden="true">${label}</span>
    ${steps.map(([by, unit, sign, step]) =>
      tool({ type: "resize", edge: name, by, unit }, sign, "", { "aria-label": `${label}: ${step}`, title: step, repeats: true }),
    )}
  </span>`;
  return html`<div class="tools">
    <div class="palette" role="group" aria-label=${t("Category")}>
      ${config.categories.map(
        ({ code, name, definition }, index) => html`<${Button} key=${code} data-category=${code}
        title=${definition} aria-pressed=${span?.category === code} onClick=${() => session.dispatch({ type: "category", code })}>
        <kbd aria-hidden="true">${index < 9 ? index + 1 : "·"}</kbd>${name}
      <//>`,
      )}
    </div>
    <div class="actions" role="group" aria-label=${t("The term in focus")}>
      ${edge("start", t("Start"))} ${edge("end", t("End"))}
      ${tool({ type: "link" }, t("Link"), "L", { "aria-pressed": Boolean(work.linking) })}
      ${tool({ type: "unlink" }, t("Unlink"), "U", { disabled: !span || !isLinked(work.spans, span) })}
      ${tool({ type: "noEquivalent" }, t("No equivalent"), "E", { "aria-pressed": Boolean(span?.noEquivalent) })}
      ${tool({ type: "remove" }, t("Remove this mark"), "⇧X")}
    </div>
  </div>`;
}

export function TermPair({ pair, group }) {
  const [zh, en] = SIDES.map((side) => group.filter((span) => span.side === side).map((span) => textAt(pair, span)));
  const missing = html`<span class="muted">${group[0].noEquivalent ? t("no equivalent") : t("unlinked")}</span>`;
  return [
    zh.length ? html`<${Term} side="zh" text=${zh.join(" · ")} />` : missing,
    en.length ? html`<${Term} side="en" text=${en.join(" · ")} />` : html`<span>${missing}</span>`,
  ];
}

/** Where an unconfirmed term pair comes from, and how sure that source is, if its figure is a probability. */
function originOf(group) {
  const open = group.filter((span) => span.status !== "confirmed");
  if (!open.length) return null;
  const names = {
    model: t("model"),
    glossary: t("termbase"),
    starter: t("starter (model-written)"),
    imported: t("imported"),
    alignment: t("word alignment"),
    repeat: t("same text"),
    nearby: t("unlinked term"),
  };
  const [{ source }] = open;
  const suggester = config.suggesters[source];
  const sure = open.filter((span) => suggester?.calibrated && span.status === "suggested" && span.confidence !== null);
  const confidence = sure.length ? Math.min(...sure.map((span) => span.confidence)) : null;
  return { name: names[source] ?? suggester?.title ?? source, confidence };
}

export function TermList({ session }) {
  const { work } = session;
  const numbers = linkNumbers(work.spans);
  const groups = groupsOf(work.spans);
  const inFocus = focused(work)?.group;
  if (!groups.length)
    return html`<p class="no-terms muted">${t("No terms are marked. If the pair has none, press Enter.")}</p>`;
  return html`<ul class="terms" aria-label=${t("Term pairs")}>
    ${groups.map((group) => {
      const [{ id, category }] = group;
      const origin = originOf(group);
      const term = group.map((span) => textAt(work.pair, span)).join(" / ");
      const act = (type) => () => session.dispatch({ type, id });
      return html`<li key=${id} data-category=${category} class="${origin ? "open" : ""} ${inFocus === group[0].group ? "focus" : ""}">
        <${Button} class="choose" onClick=${act("focus")}>
          <span class="link-number">${numbers.get(group[0].group) ?? "–"}</span>
          <${TermPair} pair=${work.pair} group=${group} />
          <${CategoryTag} code=${category} />
          <span class="origin">
            ${origin?.name ?? t("confirmed")}
            ${origin?.confidence != null && html` <b class=${origin.confidence < 0.6 ? "doubtful" : ""}>${percent(origin.confidence)}</b>`}
          </span>
        <//>
        ${
          work.pair.editable &&
          html`
          <${Button} class="verdict" disabled=${!origin} title=${t("Accept")} aria-label="${t("Accept")}: ${term}" onClick=${act("accept")}>✓<//>
          <${Button} class="verdict" title=${t("Reject")} aria-label="${t("Reject")}: ${term}" onClick=${act("reject")}>✕<//>`
        }
      </li>`;
    })}
  </ul>`;
}

/** For screen readers: the new pair, then whatever the cursor or the focus is on. */
export function Announcement({ work }) {
  const span = focused(work);
  const group = span && groupOf(work.spans, span).toSorted((a, b) => (b === span) - (a === span));
  let said = SIDES.map((side) => html`<${Term} side=${side} text=${work.pair[side]} /> `);
  if (work.cursor) said = html`<${Term} side=${work.cursor.side} text=${textAt(work.pair, work.cursor)} />`;
  else if (span) {
    const link = isLinked(work.spans, span) ? "" : span.noEquivalent ? t("no equivalent") : t("unlinked");
    const facts = [link, categoryName(span.category) || t("No category"), originOf(group)?.name ?? t("confirmed")];
    said = [
      group.map((each) => html`<${Term} side=${each.side} text=${textAt(work.pair, each)} />, `),
      facts.filter(Boolean).join(", "),
    ];
  }
  return html`<div class="visually-hidden" role="status">${work.notice ? hintFor(work) : said}</div>`;
}
