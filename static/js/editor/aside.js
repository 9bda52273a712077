// What stands beside the pair: its neighbours, its flags, and how the term in focus was decided elsewhere.

import { config } from "./api.js";
import { COMMANDS } from "./keys.js";
import { focused } from "./reducer.js";
import { placeOf } from "./spans.js";
import { other, textAt } from "./text.js";
import { Button, CategoryTag, Fetched, LANGUAGES, Term, html, t } from "./ui.js";

export function Aside({ session }) {
  const { work } = session;
  if (!work) return null;
  const { pair } = work;
  const span = focused(work);
  return html`
    ${
      pair.flags.length > 0 &&
      html`<section class="flags">
      <h2>${t("Flags")}</h2>
      ${pair.flags.map(
        (flag) => html`<div key=${flag.id} class="notice warning">
        <strong>${flag.author}</strong> ${flag.comment}${" "}
        ${(config.curates || flag.author === config.user) && html`<${Button} class="plain" onClick=${() => session.resolveFlag(flag)}>${t("Resolve")}<//>`}
      </div>`,
      )}
    </section>`
    }
    ${
      !pair.blind &&
      html`<section class="elsewhere">
      <h2>${t("Decided elsewhere")}</h2>
      ${span ? html`<${Precedents} pair=${pair} span=${span} />` : html`<p class="muted">${t("Choose a term to see how it was decided in other pairs.")}</p>`}
      ${span && pair.editable && html`<${Button} keys="D" onClick=${() => COMMANDS.everywhere(session)}>${t("Decide everywhere")}<//>`}
    </section>`
    }
    <section class="neighbours">
      <h2>${t("Context")}</h2>
      ${[
        [t("Before"), pair.before],
        [t("After"), pair.after],
      ].map(
        ([label, neighbour]) =>
          neighbour &&
          html`<div>
        <h3>${label}</h3>
        ${["zh", "en"].map((side) => html`<p class="sentence" lang=${LANGUAGES[side]}>${neighbour[side]}</p>`)}
      </div>`,
      )}
      <a href="${config.urls.reading}?pair=${pair.id}#pair-${pair.id}">${t("Read the whole document")}</a>
    </section>`;
}

function Precedents({ pair, span }) {
  const list = (precedents) =>
    precedents.length
      ? html`<ul>${precedents.map(
          ({ text, category, count }) => html`<li>
        ${text ? html`<${Term} side=${other(span.side)} text=${text} />` : html`<span class="muted">${t("unlinked")}</span>`}
        <${CategoryTag} code=${category} /><span class="number">${count}</span>
        <progress aria-hidden="true" data-category=${category} value=${count} max=${precedents[0].count} />
      </li>`,
        )}</ul>`
      : html`<p class="muted">${t("This term has not been confirmed in any other pair.")}</p>`;
  return html`<p><${Term} side=${span.side} text=${textAt(pair, span)} /></p>
    <${Fetched} key=${JSON.stringify([pair.id, placeOf(span)])} path="pairs/${pair.id}/precedents/" query=${placeOf(span)}>${list}<//>`;
}
