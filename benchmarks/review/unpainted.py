"""The editor driven by events made inside a page that is not painted. Counting gestures needs no pixels."""

from tests.support.editor import Editor

_INSTALL = """() => {
  document.body.style.display = "none";
  const pointAt = (side, offset) => {
    const element = document.querySelector(`.stage [data-side=${side}]`);
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); offset -= [...node.data].length) {
      const points = [...node.data];
      if (offset < points.length) return [node, points.slice(0, offset).join("").length, points[offset].length];
    }
  };
  window.mouse = (side, start, end, shiftKey) => {
    const [node, at] = pointAt(side, start);
    const send = (type) => node.parentElement.dispatchEvent(new MouseEvent(type, { bubbles: true, shiftKey }));
    send("mousedown");
    if (end) {
      const [last, lastAt, width] = pointAt(side, end - 1);
      getSelection().setBaseAndExtent(node, at, last, lastAt + width);
    }
    send("mouseup");
  };
  window.key = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const json = Response.prototype.json;
  Response.prototype.json = async function () {
    const answer = await json.call(this);
    if (this.url.endsWith("/queue/")) setTimeout(window.onQueue);
    return answer;
  };
}"""


class Unpainted(Editor):
    def __init__(self, page):
        super().__init__(page)
        page.evaluate(_INSTALL)

    def drag(self, side, start, end, holding=None):
        self.page.evaluate("(gesture) => mouse(...gesture)", [side, start, end, holding == "Shift"])
        self._settle()

    def click_at(self, side, at, holding=None):
        self.page.evaluate("(gesture) => mouse(...gesture)", [side, at, None, holding == "Shift"])

    def press(self, name):
        self.page.evaluate("(name) => { key(name) }", name)
        self._settle()

    def reject_row(self, row):
        self.page.evaluate("(row) => document.querySelectorAll('.terms li > :last-child')[row].click()", row)

    def accept(self):
        """Waits for the queue's answer, which brings what this pair taught the termbase."""
        self.page.evaluate("() => new Promise((resolve) => { window.onQueue = resolve; key('Enter'); })")
