"""Using the review page as a person does: with real mouse and key events."""

from playwright.sync_api import expect

# Where the first and last character of a range of code points are drawn.
_ENDS = """([side, start, end]) => {
  const element = document.querySelector(`.stage [data-side=${side}]`);
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const ranges = [];
  for (let node; (node = walker.nextNode()); ) {
    let at = 0;
    for (const point of node.data) {
      const range = document.createRange();
      range.setStart(node, at);
      range.setEnd(node, (at += point.length));
      ranges.push(range);
    }
  }
  const box = (index) => [...ranges[index].getClientRects()].findLast((rect) => rect.width);
  element.closest(".stage").scrollIntoView({block: "start"});
  const [first, last] = [box(start), box(end - 1)];
  return [[first.left + 1, first.top + first.height / 2], [last.right - 1, last.top + last.height / 2]];
}"""

_IDLE = """() => new Promise((resolve) => {
  const editor = document.getElementById("editor");
  const check = () => editor.ariaBusy === "false" && resolve();
  check() === false && new MutationObserver(check).observe(editor, {attributes: true});
})"""

_MARKS = """() => [...document.querySelectorAll(".stage mark")].map((mark) => {
  const before = document.createRange();
  before.setStart(mark.parentNode, 0);
  before.setEndBefore(mark);
  const start = [...before.toString()].length;
  return {side: mark.parentNode.dataset.side, start, end: start + [...mark.textContent].length, text: mark.textContent,
          category: mark.dataset.category, link: mark.dataset.link, status: mark.classList[0],
          focus: mark.classList.contains("focus")};
})"""


class Editor:
    def __init__(self, page):
        self.page = page
        self.root = page.locator("#editor")
        page.wait_for_selector(".stage, #end")

    @property
    def key(self):
        """The id that files know the pair on screen by."""
        return self.root.get_attribute("data-pair")

    def shows(self, key):
        expect(self.root).to_have_attribute("data-pair", key)
        return self

    def text(self, side):
        return self.page.locator(f".stage [data-side={side}]").text_content()

    def marks(self):
        return self.page.evaluate(_MARKS)

    def terms(self):
        """(Chinese, English, category) for each term pair on screen; "|" joins the spans of one side."""
        groups = {}
        for index, mark in enumerate(self.marks()):
            groups.setdefault(mark["link"] if mark["link"].isdigit() else index, []).append(mark)
        return [
            (*("|".join(m["text"] for m in group if m["side"] == side) for side in ("zh", "en")), group[0]["category"])
            for group in groups.values()
        ]

    def focus(self):
        return next((mark["text"] for mark in self.marks() if mark["focus"]), None)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self._settle()

    def select(self, side, text, nth=0, holding=None):
        """Drag across the nth occurrence of a text."""
        self.drag(side, *self._range(side, text, nth), holding=holding)

    def click(self, side, text, nth=0, holding=None, times=1):
        self.click_at(side, self._range(side, text, nth)[0], holding=holding, times=times)

    def drag(self, side, start, end, holding=None):
        first, last = self.page.evaluate(_ENDS, [side, start, end])
        self._with_key(holding, lambda mouse: (mouse.move(*first), mouse.down(), mouse.move(*last), mouse.up()))

    def click_at(self, side, at, holding=None, times=1):
        (left, y), (right, _y) = self.page.evaluate(_ENDS, [side, at, at + 1])
        self._with_key(holding, lambda mouse: mouse.click((left + right) / 2, y, click_count=times))

    def button(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self._settle()

    def saved(self):
        """Wait until the server has answered every save."""
        expect(self.page.locator("#save-state")).to_have_attribute("data-state", "saved", timeout=20_000)

    def accept(self):
        """Press Enter, and wait for the save and for what comes next."""
        self.press("Enter")
        self.saved()
        self.page.wait_for_selector(".stage, #end")

    def _range(self, side, text, nth):
        whole, start = self.text(side), -1
        for _ in range(nth + 1):
            start = whole.index(text, start + 1)
        return start, start + len(text)

    def _with_key(self, key, act):
        if key:
            self.page.keyboard.down(key)
        act(self.page.mouse)
        if key:
            self.page.keyboard.up(key)
        self._settle()

    def _settle(self):
        """A counterpart is proposed once the termbase has answered."""
        self.page.evaluate(_IDLE)
