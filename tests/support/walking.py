"""An editor's way from two files to the three that are delivered, through the real pages, counting gestures.

A gesture is a key press, a click, choosing files, or typing a name.
"""

from collections import Counter

from playwright.sync_api import expect

JOB = 900_000  # milliseconds; aligning a chapter on a busy machine takes minutes


class Walk:
    def __init__(self, page, after_step=lambda name: None):
        self.page = page
        page.set_default_timeout(JOB)
        self.after_step = after_step
        self.gestures = Counter()
        self.step = ""

    def press(self, key):
        self.gestures[self.step] += 1
        self.page.keyboard.press(key)

    def click(self, role, name, within="main"):
        self.gestures[self.step] += 1
        self.page.locator(within).get_by_role(role, name=name, exact=True).first.click()

    def open(self, step):
        self.step = step
        self.click("link", step, within=".tabs")

    def bring_in(self, files, name):
        self.step = "Import"
        self.click("link", "Import")
        self.page.locator("#files").set_input_files(files)
        self.click("button", "Preview")
        self.page.locator("#corpus").fill(name)
        self.gestures[self.step] += 2
        self.after_step("import")
        self.click("button", "Import")
        self.click("link", "Open")

    def choose_terms(self, is_term, most):
        """Goes through the first `most` rows. Returns how many `is_term(zh, en)` accepted."""
        self.open("Terms")
        title, accepted = self.page.locator("#row-title"), 0
        expect(title).to_be_attached(timeout=JOB)
        for number in range(most):
            expect(self.page.locator("#terms")).to_have_attribute("aria-busy", "false", timeout=JOB)
            if not title.count():
                break
            if number == most // 10:
                self.after_step("terms")
            zh, _slash, en = (shown := title.text_content()).partition(" / ")
            accepted += (wanted := bool(is_term(zh, en)))
            self.press("Enter" if wanted else "x")
            self.page.wait_for_function("old => document.querySelector('#row-title')?.textContent != old", arg=shown)
            expect(self.page.locator("#saving")).to_have_attribute("data-waiting", "0", timeout=JOB)
        return accepted

    def define(self, entries):
        """Takes the first sentence that is offered for each entry, and skips one that has none."""
        self.open("Define")
        save, end = self.page.locator("#save"), self.page.locator("main .empty")
        for number in range(entries):
            expect(save.or_(end)).to_be_visible(timeout=JOB)
            if end.count():
                break
            if number == entries // 10:
                self.after_step("define")
            self.press("Enter" if save.is_enabled() else "s")
            self.saved()

    def check(self):
        """Has each finding replaced by the glossary's rendering. Returns how many there were."""
        self.open("Check")
        onward, decided = self.page.locator("#onward"), 0
        expect(self.page.locator(".job")).to_have_count(0, timeout=JOB)
        while True:
            expect(onward).to_be_visible(timeout=JOB)
            self.saved()
            if not decided:
                self.after_step("check")
            for _finding in range(self.page.locator(".finding").count()):
                self.press("1")
                decided += 1
            is_last = "deliver" in onward.get_attribute("href")
            onward.focus()  # where the last decision leaves the keyboard
            with self.page.expect_navigation():
                self.press("Enter")
            if is_last:
                return decided

    def deliver(self):
        """Returns each file's bytes."""
        self.step, files = "Deliver", {}
        self.after_step("deliver")
        for name in ("glossary", "findings", "index"):
            with self.page.expect_download() as download:
                with self.page.expect_response(lambda response: "file=" in response.url) as answer:
                    self.click("button", f"Download the {name}")
                if answer.value.status == 302:  # a job writes the files of a whole book
                    self.click("link", "Download")
                    self.page.go_back()
            files[name] = download.value.path().read_bytes()
        return files

    def saved(self):
        expect(self.page.locator("#save-state")).to_have_attribute("data-state", "saved", timeout=JOB)
