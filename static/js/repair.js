// Each control names its own keys in aria-keyshortcuts, and a key does what a click on it does.
const form = document.getElementById("repair");
let sent = false; // a second key press must not act on a page that is being replaced

form.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
});
addEventListener("pageshow", () => (sent = false));

document.addEventListener("keydown", (event) => {
  if (sent || event.isComposing || event.keyCode === 229 || event.altKey) return;
  const control = event.ctrlKey || event.metaKey;
  if (!control && event.target.matches("textarea")) return;
  if (!control && event.key === "Enter" && event.target.matches("a, button, input")) return;
  const key = (control ? "Control+" : "") + (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const target = [...document.querySelectorAll("[aria-keyshortcuts]")].find((each) =>
    each.getAttribute("aria-keyshortcuts").split(" ").includes(key),
  );
  if (!target) return;
  event.preventDefault();
  if (!event.repeat || target.matches("a")) target.click();
});

const typed = [...form.querySelectorAll("textarea")];
addEventListener("beforeunload", (event) => {
  if (!sent && typed.some((area) => area.value !== area.defaultValue)) event.preventDefault();
});

document.querySelector(".current")?.scrollIntoView({ block: "nearest" });
