// A side's text with its spans drawn on it, and reading back what the pointer selected.

import { linkNumbers } from "./spans.js";
import { lengthOf, textOf } from "./text.js";
import { LANGUAGES, html } from "./ui.js";

/** Labels are drawn by CSS, so the element holds the pair's text and nothing else. */
export function Sentence({ pair, side, spans, classOf = () => "", cursor, from = 0, to = Infinity }) {
  const text = textOf(pair, side);
  const numbers = linkNumbers(spans);
  const run = (start, end) => {
    const [left, right] = cursor?.side === side ? [Math.max(start, cursor.start), Math.min(end, cursor.end)] : [0, 0];
    if (left >= right) return text.slice(start, end);
    return [
      text.slice(start, left),
      html`<span class="cursor">${text.slice(left, right)}</span>`,
      text.slice(right, end),
    ];
  };
  const parts = [];
  let at = from;
  for (const span of spans.filter((each) => each.side === side)) {
    const number = numbers.get(span.group) ?? (span.noEquivalent ? "∅" : "");
    parts.push(
      run(at, span.start),
      html`<mark class="${span.status} ${classOf(span)}" data-id=${span.id} data-category=${span.category}
        data-link=${number} data-label=${`${number} ${span.category || "?"}`.trim()}>${run(span.start, span.end)}</mark>`,
    );
    at = span.end;
  }
  return html`<p class="sentence ${from ? "cut-start" : ""} ${to < text.length ? "cut-end" : ""}" data-side=${side}
    lang=${LANGUAGES[side]}>${parts}${run(at, to)}</p>`;
}

/** The selected part of the side in which the selection began, in code points and snapped; or null. */
export function selectedRange(stage, pair) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = [...stage.querySelectorAll("[data-side]")].filter((side) => range.intersectsNode(side));
  const element = touched.find((side) => side.contains(selection.anchorNode)) ?? touched[0];
  if (!element) return null;
  const text = textOf(pair, element.dataset.side);
  const offset = (node, at, outside) => {
    if (!element.contains(node)) return outside;
    const before = document.createRange();
    before.setStart(element, 0);
    before.setEnd(node, at);
    return lengthOf(before.toString());
  };
  return text.snap(
    offset(range.startContainer, range.startOffset, 0),
    offset(range.endContainer, range.endOffset, text.length),
  );
}
