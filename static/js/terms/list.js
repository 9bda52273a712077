// The filters, and the list of rows.

import { config } from "../editor/api.js";
import { Button, Component, Term, explain, html, t } from "../editor/ui.js";
import { SHOWS } from "./desk.js";
import { COMMANDS } from "./keys.js";
import { headwords, titleOf } from "./rows.js";

/**
 * @typedef {import("./desk.js").Desk} Desk
 * @typedef {import("./rows.js").Row} Row
 * @typedef {{ desk: Desk, row: Row, current: boolean, selected: boolean }} LineProps
 */

/** @param {{ desk: Desk }} props */
export function Filters({ desk }) {
  const { filters } = desk.listing;
  /** @type {Record<string, string>} */
  const names = {
    open: t("To decide"),
    new: t("New"),
    known: t("Known"),
    accepted: t("Accepted"),
    rejected: t("Rejected"),
  };
  const search = (/** @type {any} */ event) => {
    event.preventDefault();
    event.target.elements.text.blur();
    desk.filter({ text: event.target.elements.text.value.trim() });
  };
  const cleared = (/** @type {any} */ event) => !event.target.value && filters.text && desk.filter({ text: "" });
  return html`
    <div class="shows" role="group" aria-label=${t("Show")}>
      ${SHOWS.map(
        (show) => html`<${Button} aria-pressed=${show === filters.show} onClick=${() => desk.filter({ show })}>
          ${names[show]} <span class="number">${desk.counts?.[show].toLocaleString()}</span>
        <//>`,
      )}
    </div>
    <select class="push" aria-label=${t("Filter by category")} value=${filters.category}
      onChange=${(/** @type {any} */ event) => desk.filter({ category: event.target.value })}>
      <option value="">${t("All categories")}</option>
      ${config.filterCategories.map((/** @type {string[]} */ [code, name]) => html`<option value=${code}>${name}</option>`)}
    </select>
    <form role="search" onSubmit=${search}>
      <input id="term-search" name="text" type="search" maxlength=${config.longestTerm} defaultValue=${filters.text}
        aria-label=${t("Search the rows")} placeholder=${t("Search the rows")} onInput=${cleared} />
    </form>
    <${Button} keys="N" onClick=${() => COMMANDS.add(desk)}>${t("Add terms")}<//>`;
}

/** @param {{ desk: Desk }} props */
export function List({ desk }) {
  const { rows, failure, loading } = desk.listing;
  const count = rows.filter(({ id }) => desk.selected.has(id)).length;
  return html`<div class="card term-list">
    ${
      config.reviews &&
      html`<label class="all">
        <input type="checkbox" checked=${count === rows.length} indeterminate=${count > 0 && count < rows.length}
          onChange=${() => desk.select(rows, !count)} />
        ${count ? t("Selected: {count}", { count }) : t("Select these {count} rows", { count: rows.length })}
      </label>`
    }
    <ul>${rows.map(
      (row, index) =>
        html`<${Line} key=${row.id} desk=${desk} row=${row} current=${index === desk.at} selected=${desk.selected.has(row.id)} />`,
    )}</ul>
    ${failure && html`<p class="muted">${explain(failure)} <${Button} onClick=${() => desk.retry()}>${t("Try again")}<//></p>`}
    ${!failure && desk.listing.after !== null && html`<p><${Button} disabled=${loading} onClick=${() => desk.more()}>${t("Show more")}<//></p>`}
  </div>`;
}

/** Drawn again only when it changes, since a morning's list has a thousand. */
class Line extends Component {
  /** @param {LineProps} next */
  shouldComponentUpdate({ row, current, selected }) {
    const shown = /** @type {LineProps} */ (this.props);
    return row !== shown.row || current !== shown.current || selected !== shown.selected;
  }

  render() {
    const { desk, row, current, selected } = /** @type {LineProps} */ (this.props);
    const heads = headwords(row);
    const { zh, en } = titleOf(heads) ? heads : row.pairs[0];
    const variants = row.terms.filter((term) => term.ticked && term.text && ![zh, en].includes(term.text));
    return html`<li>
      ${
        config.reviews &&
        html`<input type="checkbox" tabindex="-1" checked=${selected} aria-label=${t("Select {term}", { term: titleOf({ zh, en }) })}
          onChange=${() => desk.select([row], !selected)} />`
      }
      <${Button} tabindex=${current ? 0 : -1} aria-current=${current} data-category=${row.category}
        onClick=${() => desk.go(desk.listing.rows.indexOf(row))}>
        <span class="words"><${Term} side="zh" text=${zh} /> <${Term} side="en" text=${en} />
          ${variants.map((term) => html` <span class="variant"><${Term} side=${term.side} text=${term.text} /></span>`)}
        </span>
        <${Standing} row=${row} />
        <span class="number">${row.count?.toLocaleString()}</span>
      <//>
    </li>`;
  }
}

/** @param {{ row: Row }} props */
export function Standing({ row: { decision, concept } }) {
  if (decision?.action === "reject") return html`<span class="badge error">${t("rejected")}</span>`;
  if (!concept) return decision && html`<span class="badge warning">${t("entry deleted")}</span>`;
  /** @type {Record<string, string>} */
  const names = { approved: t("approved"), proposed: t("proposed"), obsolete: t("obsolete") };
  return html`<span class="badge ${concept.state === "approved" ? "success" : ""}">${names[concept.state]}</span>`;
}
