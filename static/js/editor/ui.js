// Parts that the pages drawn by a script share.

import htm from "../../vendor/htm/htm.js";
import * as preact from "../../vendor/preact/preact.js";
import { call, config } from "./api.js";

// The vendored file is minified, so its types are taken from the package.
export const { Component, createRef, h, render } = /** @type {typeof import("preact")} */ (preact);
/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => import("preact").VNode} */
export const html = htm.bind(h);
export const LANGUAGES = { zh: "zh-Hans", en: "en" };

/**
 * Translate, and fill in {names}. The page's view lists each text, and gives the list to `script_config`.
 * @type {(text: string, values?: Record<string, unknown>) => string}
 */
export const t = (text, values = {}) => (config.strings[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** @type {(code: string) => string} */
export const categoryName = (code) => config.categoryNames[code] ?? code;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const when = (moment) =>
  new Date(moment).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

export const explain = (failure) =>
  ({ away: t("The server is not answering."), login: t("Your login has expired.") })[failure.kind] ?? failure.message;

/**
 * A click leaves the keyboard's focus where it is, so that Enter still means "accept and next". Unless the button
 * `repeats`, a double click or a held key counts once: the second press would act on something that nobody has read.
 */
export function Button({ keys, children, onClick, repeats, ...attributes }) {
  return html`<button type="button" onMouseDown=${(event) => event.preventDefault()} ...${attributes}
    onClick=${(event) => (repeats || event.detail < 2) && onClick?.(event)}
    onKeyDown=${(event) => !repeats && event.repeat && event.key === "Enter" && event.preventDefault()}>
    ${children}${keys && html`<kbd aria-hidden="true">${keys}</kbd>`}
  </button>`;
}

export const CategoryTag = ({ code }) =>
  html`<span class="category ${code ? "" : "missing"}" data-category=${code}>
    ${code ? categoryName(code) : t("No category")}
  </span>`;

export const Term = ({ side, text }) => html`<span class="term" lang=${LANGUAGES[side]}>${text}</span>`;

export class Dialog extends Component {
  #element = createRef();
  #opener = document.activeElement;

  componentDidMount() {
    const dialog = this.#element.current;
    dialog.showModal();
    // Unless it asks for text, a stray Enter must choose nothing.
    (dialog.querySelector("textarea") ?? dialog.querySelector("h2")).focus();
  }

  componentWillUnmount() {
    queueMicrotask(() => this.#opener?.focus({ preventScroll: true }));
  }

  render({ title, onClose, wide, children }) {
    return html`<dialog ref=${this.#element} class=${wide ? "wide" : ""} aria-labelledby="dialog-title" onClose=${onClose}>
      <header class="row">
        <h2 id="dialog-title" tabindex="-1">${title}</h2>
        <button type="button" class="plain push" onClick=${onClose}>${t("Close")} <kbd aria-hidden="true">Esc</kbd></button>
      </header>
      ${children}
    </dialog>`;
  }
}

/** Shows `children(answer)` once a GET has been answered. Give it a `key` that changes with the request. */
export class Fetched extends Component {
  componentDidMount() {
    call("GET", this.props.path, this.props.query).then(
      (answer) => this.setState({ answer }),
      (failure) => this.setState({ failure }),
    );
  }

  render({ children }, { answer, failure }) {
    return answer ? children(answer) : html`<p class="muted">${failure ? explain(failure) : t("Loading…")}</p>`;
  }
}
