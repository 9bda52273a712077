// The row in view: its terms, why it is offered, and its sentences.

import { config } from "../editor/api.js";
import { Excerpts } from "../editor/occurrences.js";
import { placeOf } from "../editor/spans.js";
import { Button, Component, LANGUAGES, Term, categoryName, explain, html, t } from "../editor/ui.js";
import { mayAccept } from "./desk.js";
import { COMMANDS, addTerm } from "./keys.js";
import { Standing } from "./list.js";
import { SIDES, changed, headOf, headwords, respelt, split, titleOf } from "./rows.js";

/**
 * @typedef {import("./desk.js").Desk} Desk
 * @typedef {import("./rows.js").Row} Row
 * @typedef {import("./rows.js").Term} RowTerm
 * @typedef {{ desk: Desk, row: Row }} Props
 */

/** @param {Props} props */
export function Detail({ desk, row }) {
  const editable = config.reviews && !row.decision;
  const term = row.terms[desk.focus];
  const command = (/** @type {string} */ name, /** @type {string} */ label, /** @type {string} */ keys, can = true) =>
    html`<${Button} class="plain" keys=${keys} disabled=${!can} onClick=${() => COMMANDS[name](desk)}>${label}<//>`;
  return html`<section class="card term-row" aria-labelledby="row-title">
    <h2 id="row-title" class="visually-hidden" aria-live="polite">${titleOf(headwords(row)) || t("Nothing is ticked.")}</h2>
    ${config.reviews && html`<${Verdicts} desk=${desk} row=${row} />`}
    <div class="term-sides">
      ${SIDES.map(
        (side) => html`<ul>
          ${row.terms.map((each) => each.side === side && html`<${Variant} desk=${desk} row=${row} term=${each} />`)}
          ${
            editable &&
            html`<li><${Button} class="plain add" onClick=${() => addTerm(side)(desk)}>
              + ${side === "zh" ? t("Chinese term") : t("English term")}<//></li>`
          }
        </ul>`,
      )}
    </div>
    <div class="row why">
      <span>${row.why}${row.decision?.author && t("Decided by {name}", { name: row.decision.author })}</span>
      <${Standing} row=${row} />
      ${row.concept && html`<a href=${config.conceptUrl.replace("/0/", `/${row.concept.id}/`)} target="_blank">${t("Open the entry")}</a>`}
      ${
        editable &&
        html`<span class="row push">
          ${command("edit", t("Respell"), "E")}
          ${command("promote", t("Make headword"), "H", Boolean(term.text) && term !== headOf(row, term.side))}
          ${command("split", t("Own row"), "S", split(row, term).length > 0)}
        </span>`
      }
    </div>
    <${Sentences} desk=${desk} row=${row} />
  </section>`;
}

/** @param {Props & { term: RowTerm }} props */
function Variant({ desk, row, term }) {
  const editable = config.reviews && !row.decision;
  const focus = row.terms.indexOf(term);
  const focused = focus === desk.focus;
  /** @type {Record<string, string>} */
  const notes = { spelling: t("spelling"), guess: t("likeliest counterpart"), accepted: t("accepted") };
  const note = [term.kind && t("abbreviation"), notes[term.note]].filter(Boolean).join(", ");
  const places = term.edited ? desk.places.of(row, term) : null;
  const uses = places?.texts[term.side] ? `${places.found.length}${places.after ? "+" : ""}` : "0";
  const count = places ? !places.loading && uses : term.count?.toLocaleString();
  const finish = (/** @type {string} */ text) => {
    desk.editing = false;
    desk.put(respelt(row, term, text));
  };
  return html`<li class="${term === headOf(row, term.side) ? "head" : ""} ${term.ticked ? "" : "unticked"} ${focused ? "focused" : ""}">
    ${
      editable &&
      html`<input type="checkbox" checked=${term.ticked} disabled=${!term.text} aria-label=${term.text || t("Type the equivalent")}
        onChange=${() => desk.put(changed(row, term, { ticked: !term.ticked }))} />`
    }
    ${
      focused && desk.editing && editable
        ? html`<${Respelling} term=${term} finish=${finish} />`
        : html`<${Button} class="text" repeats aria-current=${focused} onClick=${() => desk.set({ focus, editing: editable && (focused || !term.text) })}>
            ${term.text ? html`<${Term} side=${term.side} text=${term.text} />` : html`<span class="muted">${editable ? t("Type the equivalent") : t("No equivalent")}</span>`}
          <//>`
    }
    ${note && html`<span class="badge">${note}</span>`}
    <span class="number">${count}</span>
  </li>`;
}

/** Enter and leaving the field keep the text, and Escape does not. */
class Respelling extends Component {
  #done = false;

  componentDidMount() {
    document.getElementById("respelling")?.focus();
  }

  componentWillUnmount() {
    this.#done = true;
  }

  render() {
    const { term, finish } = /** @type {{ term: RowTerm, finish: (text: string) => void }} */ (this.props);
    const end = (/** @type {string} */ text) => {
      if (this.#done) return;
      this.#done = true;
      finish(text.trim().replace(/\s+/g, " "));
    };
    const onKeyDown = (/** @type {any} */ event) => {
      if (event.isComposing || event.keyCode === 229 || !["Enter", "Escape"].includes(event.key)) return;
      event.stopPropagation();
      end(event.key === "Enter" ? event.target.value : "");
    };
    return html`<input id="respelling" class="term" lang=${LANGUAGES[term.side]} maxlength=${config.longestTerm}
      aria-label=${t("Respell")} defaultValue=${term.text} onKeyDown=${onKeyDown}
      onBlur=${(/** @type {any} */ event) => end(event.target.value)} />`;
  }
}

/** @param {Props} props */
function Verdicts({ desk, row }) {
  const { chosen } = desk;
  const button = (/** @type {string} */ name, /** @type {string} */ label, keys = "", style = "", count = 0) =>
    count > 0 &&
    html`<${Button} class=${style} keys=${keys} onClick=${() => COMMANDS[name](desk)}>
      ${label}${desk.selected.size > 0 && ` (${count})`}<//>`;
  const offered = config.categories.some((/** @type {any} */ { code }) => code === row.category);
  return html`<div class="row deciding">
    ${button("accept", config.curates ? t("Approve") : t("Accept"), "↵", "primary", chosen.filter(mayAccept).length)}
    ${button("reject", t("Reject"), "X", "danger", chosen.filter(({ decision }) => !decision).length)}
    ${button("takeBack", t("Take back"), "U", "", chosen.filter(({ decision }) => decision?.may_take_back).length)}
    <select aria-label=${t("Category")} value=${row.category} disabled=${!mayAccept(row)}
      onChange=${(/** @type {any} */ event) => desk.categorise(event.target.value)}>
      <option value="">0 · ${t("No category")}</option>
      ${row.category && !offered && html`<option value=${row.category}>${categoryName(row.category)}</option>`}
      ${config.categories.map(
        (/** @type {any} */ { code, name }, /** @type {number} */ index) =>
          html`<option value=${code}>${index < 9 ? `${index + 1} · ` : ""}${name}</option>`,
      )}
    </select>
    <${Button} class="plain push" keys="?" onClick=${() => COMMANDS.help(desk)}>${t("Keys")}<//>
  </div>`;
}

/** @param {Props} props */
function Sentences({ desk, row }) {
  const listing = desk.places.of(row, row.terms[desk.focus]);
  const line = (/** @type {import("./places.js").Occurrence} */ occurrence) => {
    const place = { pair: occurrence.pair, places: occurrence.spans.map(placeOf) };
    const others = row.unticked.filter((each) => JSON.stringify(each) !== JSON.stringify(place));
    const isOpen = ["suggested", "found", "overlaps"].includes(occurrence.status);
    const ticked = others.length === row.unticked.length;
    return html`<li class=${ticked && occurrence.status !== "rejected" ? "" : "unticked"}>
      ${
        config.reviews && !row.decision && isOpen
          ? html`<input type="checkbox" checked=${ticked} aria-label=${occurrence.zh || occurrence.en}
              onChange=${() => desk.put({ ...row, unticked: ticked ? [...others, place] : others })} />`
          : html`<span></span>`
      }
      <${Excerpts} occurrence=${occurrence} category=${row.category} plain />
    </li>`;
  };
  return html`<div class="occurrences" aria-busy=${listing.loading}>
    ${listing.isAlone && listing.found.length > 0 && html`<p class="muted">${t("No pair has both terms. These have {term}.", { term: titleOf(listing.texts) })}</p>`}
    <ul>${listing.found.map(line)}</ul>
    ${!listing.found.length && listing.after === null && html`<p class="muted">${t("No sentence of this corpus has it.")}</p>`}
    ${listing.failure && html`<p class="muted">${explain(listing.failure)}</p>`}
    ${listing.loading && html`<p class="muted">${t("Loading…")}</p>`}
    ${
      !listing.loading &&
      listing.after !== null &&
      html`<p><${Button} onClick=${() => desk.places.more(listing)}>${listing.failure ? t("Try again") : t("More sentences")}<//></p>`
    }
  </div>`;
}
