// Every occurrence of a term pair, to be accepted or rejected in one go.

import { call, config, newId, pairUrl } from "./api.js";
import { Sentence } from "./sentence.js";
import { fromTerms, placeOf } from "./spans.js";
import { textOf } from "./text.js";
import { Button, Component, categoryName, explain, html, t } from "./ui.js";

const SHOWN = 100;
const MOST = 20_000; // the API's limit for one batch
const CONTEXT = { zh: 30, en: 90 };
const OPEN = ["suggested", "found", "overlaps"];

/** Props: zh, en, category, except (a pair's id) and onDecided(batch). Give it a `key` that changes with the term. */
export class Occurrences extends Component {
  state = { open: [], decided: [], unticked: new Set(), loading: true, shown: SHOWN, category: this.props.category };
  #attempt = {};
  #gone = false;

  async componentDidMount() {
    const { zh, en, except } = this.props;
    let { open, decided } = this.state;
    try {
      for (let after = 0; after !== null && open.length < MOST && !this.#gone;) {
        const page = await call("GET", `corpora/${config.corpus}/occurrences/`, { zh, en, after });
        const found = page.results.filter(({ pair }) => pair !== except);
        for (const each of found) if (each.status === "overlaps" || each.unticked) this.state.unticked.add(each);
        open = [...open, ...found.filter(({ status }) => OPEN.includes(status))].slice(0, MOST);
        open.sort((a, b) => OPEN.indexOf(a.status) - OPEN.indexOf(b.status));
        decided = [...decided, ...found.filter(({ status }) => !OPEN.includes(status))];
        after = page.after;
        this.setState({ open, decided });
      }
      this.setState({ loading: false });
    } catch (failure) {
      this.setState({ failure });
    }
  }

  componentWillUnmount() {
    this.#gone = true;
  }

  get ticked() {
    return this.state.open.filter((each) => !this.state.unticked.has(each));
  }

  async decide(action) {
    const { zh, en, except, onDecided } = this.props;
    const { loading, sending, category } = this.state;
    if (loading || sending || !this.ticked.length) return;
    const chosen = ({ pair, spans }) => ({ pair, places: spans.map(placeOf) });
    const request = {
      ...{ action, zh, en, category: action === "accept" ? category : "", in_view: except },
      occurrences: this.ticked.map(chosen),
      unticked: [...this.state.unticked].filter(({ status }) => status !== "overlaps").map(chosen),
    };
    // The same id finishes a batch that was interrupted, so that one undo still covers it.
    const id = (this.#attempt[action + category] ??= newId());
    this.setState({ sending: true, failure: null });
    try {
      onDecided(await call("POST", `corpora/${config.corpus}/decisions/`, { id, ...request }, { timeout: 600_000 }));
    } catch (failure) {
      this.setState({ failure, sending: false });
    }
  }

  #tick(occurrences, on) {
    const unticked = new Set(this.state.unticked);
    for (const each of occurrences) unticked[on ? "delete" : "add"](each);
    this.setState({ unticked });
  }

  #row(occurrence, tickable) {
    const ticked = !this.state.unticked.has(occurrence);
    const toggle = (event) => tickable && !event.target.closest("a, input") && this.#tick([occurrence], !ticked);
    return html`<li class=${tickable && !ticked ? "unticked" : ""} onClick=${toggle}>
      ${
        tickable
          ? html`<input type="checkbox" checked=${ticked} aria-label=${occurrence.zh || occurrence.en}
            onChange=${(event) => this.#tick([occurrence], event.target.checked)} />`
          : html`<span></span>`
      }
      <${Excerpts} occurrence=${occurrence} tabindex=${tickable ? -1 : 0} />
    </li>`;
  }

  render({ category: suggested }, { open, decided, loading, sending, failure, shown, category }) {
    const count = this.ticked.length;
    const idle = loading || sending || !count;
    const accept =
      suggested && category !== suggested
        ? t("Accept {count} as {category}", { count, category: categoryName(category) })
        : t("Accept {count}", { count });
    return html`<div class="occurrences" aria-busy=${loading && !failure}>
      ${
        config.reviews &&
        html`<div class="row verdicts">
        <label><input type="checkbox" checked=${count > 0 && count === open.length} onChange=${(event) => this.#tick(open, event.target.checked)} />
          ${" "}${t("{count} of {total} ticked", { count, total: open.length })}</label>
        <select class="push" aria-label=${t("Category")} value=${category} onChange=${(event) => this.setState({ category: event.target.value })}>
          ${!suggested && html`<option value="">${t("Choose a category")}</option>`}
          ${config.categories.map(({ code, name }) => html`<option value=${code}>${name}</option>`)}
        </select>
        <button type="button" class="primary" disabled=${idle || !category} onClick=${() => this.decide("accept")}>${accept}</button>
        <button type="button" class="danger" disabled=${idle} onClick=${() => this.decide("reject")}>${t("Reject {count}", { count })}</button>
      </div>`
      }
      ${failure && html`<p class="notice error" role="alert">${explain(failure)}</p>`}
      ${!loading && !open.length && html`<p class="muted">${t("No other occurrence is waiting for a decision.")}</p>`}
      <ul>${open.slice(0, shown).map((each) => this.#row(each, config.reviews))}</ul>
      ${loading && !failure && html`<p class="muted">${t("Loading…")}</p>`}
      ${
        open.length > shown &&
        html`<p><button type="button" onClick=${() => this.setState({ shown: shown + 5 * SHOWN })}>
        ${t("Show more ({count} not shown)", { count: open.length - shown })}</button></p>`
      }
      ${
        decided.length > 0 &&
        html`<details>
        <summary>${t("Already decided, and left as they are: {count}", { count: decided.length })}</summary>
        <ul>${decided.slice(0, shown).map((each) => this.#row(each, false))}</ul>
      </details>`
      }
    </div>`;
  }
}

/** Both sides around an occurrence, and where it is. With `plain`, it says only what people have decided. */
export function Excerpts({ occurrence, category, plain, tabindex = -1 }) {
  const notes = {
    found: !plain && t("not suggested"),
    overlaps: t("part of a longer suggestion"),
    accepted: t("accepted"),
    rejected: t("rejected"),
    otherwise: t("decided otherwise"),
  };
  const terms = plain ? occurrence.spans.map((span) => ({ ...span, category })) : occurrence.spans;
  const spans = fromTerms([terms, plain || occurrence.status === "accepted" ? "confirmed" : "suggested"]);
  const excerpt = (side) => {
    const own = spans.filter((span) => span.side === side);
    const [first, last] = own.length ? [own[0].start, own.at(-1).end] : [0, 2 * CONTEXT[side]];
    const text = textOf(occurrence, side);
    const cut = text.length > 3 * CONTEXT[side] && text.snap(first - CONTEXT[side], last + CONTEXT[side]);
    return html`<${Sentence} pair=${occurrence} side=${side} spans=${spans} from=${cut?.start} to=${cut?.end} />`;
  };
  return html`${excerpt("zh")} ${excerpt("en")}
    <span class="where">
      <a href=${pairUrl(occurrence.pair)} target="_blank" tabindex=${tabindex} title=${occurrence.document}>${occurrence.document}</a>
      ${notes[occurrence.status] && html` <span class="badge">${notes[occurrence.status]}</span>`}
    </span>`;
}

/** What a batch did, with the one button that takes it back. Props: batch and onUndone(). */
export class BatchReport extends Component {
  async undo() {
    try {
      const { left } = await call("POST", `decisions/${this.props.batch.id}/undo/`, {}, { timeout: 600_000 });
      this.setState({ outcome: { undone: true, left }, failure: null });
      this.props.onUndone();
    } catch (failure) {
      this.setState({ failure });
    }
  }

  render({ batch }, { outcome, failure }) {
    const { undone, left } = outcome ?? batch;
    const values = { term: [batch.zh, batch.en].filter(Boolean).join(" / "), count: batch.pairs };
    const did =
      batch.action === "accept"
        ? t("Accepted {term}. Pairs changed: {count}.", values)
        : t("Rejected {term}. Pairs changed: {count}.", values);
    // An undo that left some pairs may have been interrupted, so it is offered again.
    const mayUndo = !outcome && (!undone || left > 0) && (config.curates || batch.author === config.user);
    return html`<span class=${undone && !left ? "undone" : ""}>${did}</span>
      ${undone && html`<span>${left ? t("Partly undone. Pairs in which it still stands: {count}.", { count: left }) : t("Undone.")}</span>`}
      ${failure && html`<span>${explain(failure)}</span>`}
      ${mayUndo && html`<${Button} onClick=${() => this.undo()}>${t("Undo this batch")}<//>`}`;
  }
}
