// The Terms page: rows on the left, the one in view with its sentences on the right.

import { Button, explain, html, render, t } from "../editor/ui.js";
import { Desk } from "./desk.js";
import { Detail } from "./detail.js";
import { listen } from "./keys.js";
import { Filters, List } from "./list.js";
import { Dialogs, Notices } from "./notices.js";

/** @param {{ desk: Desk }} props */
function Page({ desk }) {
  const { row } = desk;
  return html`
    <${Notices} desk=${desk} />
    ${row ? html`<div class="term-desk"><${List} desk=${desk} /><${Detail} desk=${desk} row=${row} /></div>` : html`<${Empty} desk=${desk} />`}
    <${Dialogs} desk=${desk} />`;
}

/** @param {{ desk: Desk }} props */
function Empty({ desk }) {
  const { loading, failure, filters } = desk.listing;
  if (failure)
    return html`<p class="empty">${explain(failure)} <${Button} onClick=${() => desk.retry()}>${t("Try again")}<//></p>`;
  let text = t("No row matches these filters.");
  if (loading) text = t("Loading…");
  else if (isLooking && !desk.touched) text = t("The terms appear here as soon as they have been found.");
  else if (filters.show === "open" && !filters.text && !filters.category) {
    const hasBegun = desk.steps.length > 0 || desk.counts?.accepted;
    text = hasBegun
      ? t("Nothing is left to decide. If a term is missing, add it.")
      : t("No terms are on offer. Add those that you know of.");
  }
  return html`<p class="empty">${text}</p>`;
}

const [page, filters] = ["terms", "term-filters"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
let isLooking = "looking" in page.dataset;
const desk = new Desk(() => {
  render(html`<${Page} desk=${desk} />`, page);
  render(html`<${Filters} desk=${desk} />`, filters);
  const id = desk.row?.id ?? "";
  page.setAttribute("aria-busy", String(desk.listing.loading && !id));
  if (page.dataset.row === id) return;
  page.dataset.row = id;
  page.querySelector(".term-row .occurrences")?.scrollTo(0, 0);
  page.querySelector(".term-list [aria-current=true]")?.scrollIntoView({ block: "nearest" });
});

// A job's card reloads the page when the job ends, which must not happen under the editor's hands.
document.addEventListener("htmx:beforeOnLoad", (/** @type {any} */ event) => {
  if (!event.detail.xhr.getResponseHeader("HX-Refresh") || !desk.touched || !(desk.row || desk.dialog)) return;
  event.preventDefault();
  event.detail.elt.remove();
  desk.notice = { name: "renewed" };
  desk.renew();
});
// The card of an import names the newest list.
const preparation = () => /** @type {HTMLElement | null} */ (document.querySelector(".preparation"));
let list = preparation()?.dataset.list;
document.addEventListener("htmx:afterSwap", () => {
  if (list === preparation()?.dataset.list) return;
  list = preparation()?.dataset.list;
  isLooking = false;
  desk.renew();
});
// Only curators see a job's card. Others' lists fill by themselves.
const isWaiting = () =>
  isLooking && !desk.touched && !desk.row && !desk.listing.loading && !document.querySelector(".job");
setInterval(() => isWaiting() && desk.filter({}), 3000);
document.getElementById("recent-batches")?.addEventListener("click", () => desk.set({ dialog: "batches" }));
listen(desk);
desk.start();
