// The candidates page: suggested term pairs on the left, the occurrences of one of them on the right.

import { call, config } from "./api.js";
import { categoryOn, keyOf } from "./keys.js";
import { Occurrences } from "./occurrences.js";
import { BatchReport, Button, CategoryTag, Component, Fetched, Term, explain, html, percent, render, t } from "./ui.js";

const nameOf = (candidate) => JSON.stringify([candidate.zh, candidate.en]);

class Candidates extends Component {
  state = { rows: null, at: 0, undos: 0 };
  #panel;

  componentDidMount() {
    this.load([]);
    document.addEventListener("keydown", (event) => {
      const key = keyOf(event);
      const by = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
      const action = config.reviews && { a: "accept", Enter: "accept", x: "reject" }[key];
      if (by) this.choose(this.state.at + by);
      else if (action && !event.repeat) this.#panel?.decide(action);
      else if (categoryOn(key)) this.#panel?.setState({ category: categoryOn(key) });
      else return;
      event.preventDefault();
    });
  }

  async load(rows) {
    try {
      const page = await call("GET", `corpora/${config.corpus}/candidates/`, {
        ...config.filters,
        offset: rows.length,
      });
      const known = new Set(rows.map(nameOf));
      this.setState({ rows: [...rows, ...page.results.filter((row) => !known.has(nameOf(row)))], more: page.more });
    } catch (failure) {
      this.setState({ failure });
    }
  }

  choose(at) {
    if (!this.state.rows?.[at]) return;
    this.setState({ at }, () =>
      document.querySelector(".candidates [aria-current=true]").scrollIntoView({ block: "nearest" }),
    );
  }

  decided(candidate, batch) {
    const rows = this.state.rows.filter((row) => row !== candidate);
    this.setState({ rows, batch, at: Math.max(0, Math.min(this.state.at, rows.length - 1)) });
    if (!rows.length && this.state.more) this.load([]);
  }

  undone = () => {
    this.setState({ at: 0, undos: this.state.undos + 1 });
    this.load([]);
  };

  render(props, { rows, at, more, failure, batch, undos }) {
    if (!rows) return html`<p class="empty">${failure ? explain(failure) : t("Loading…")}</p>`;
    const chosen = rows[at];
    const most = Math.max(...rows.map(({ count }) => count));
    return html`
      <div role="status">
        ${batch && html`<div class="notice success row"><${BatchReport} key=${batch.id} batch=${batch} onUndone=${this.undone} /></div>`}
      </div>
      ${
        chosen
          ? html`<div class="triage">
        <div class="card candidates">
          <ul>${rows.map(
            (row, index) => html`<li key=${nameOf(row)}>
            <${Button} aria-current=${index === at} onClick=${() => this.choose(index)}>
              <span><${Term} side="zh" text=${row.zh} /> <${Term} side="en" text=${row.en} /></span>
              <span class="number" title=${t("Suggested occurrences")}>${row.count.toLocaleString()}</span>
              <span><${CategoryTag} code=${row.category} />
                ${row.confidence !== null && html` <span class="muted">${t("{percent} sure", { percent: percent(row.confidence) })}</span>`}</span>
              <progress aria-hidden="true" data-category=${row.category} value=${row.count} max=${most} />
            <//>
          </li>`,
          )}</ul>
          ${more && html`<button type="button" class="more" onClick=${() => this.load(rows)}>${t("Show more")}</button>`}
        </div>
        <section class="card" aria-labelledby="chosen">
          <h2 id="chosen" aria-live="polite"><${Term} side="zh" text=${chosen.zh} /> <${Term} side="en" text=${chosen.en} /></h2>
          <${Panel} key=${nameOf(chosen) + undos} ...${chosen} onReady=${(panel) => (this.#panel = panel)}
            onDecided=${(made) => this.decided(chosen, made)} />
        </section>
      </div>`
          : html`<p class="empty">${t("No suggested term pair is waiting here. Change the filters, or pre-annotate the corpus from its overview.")}</p>`
      }
      <details class="card batches">
        <summary>${t("Recent batches")}</summary>
        <${Fetched} key="${batch?.id} ${undos}" path="corpora/${config.corpus}/decisions/">
          ${(batches) =>
            html`<ul>${batches.map(
              (each) => html`<li key=${each.id} class="row">
            <strong>${each.author}</strong><${BatchReport} batch=${each} onUndone=${this.undone} />
          </li>`,
            )}</ul>`}
        <//>
      </details>`;
  }
}

/** Lets the page's keys reach the occurrences that are on show. */
class Panel extends Occurrences {
  componentDidMount() {
    this.props.onReady(this);
    return super.componentDidMount();
  }
}

render(html`<${Candidates} />`, document.getElementById("candidates"));
