// Fetch the export, so that the page can say what the format could not hold.
const form = document.getElementById("export");
const summary = document.getElementById("summary");
const strings = JSON.parse(document.getElementById("strings").textContent);

function say(text, tone = "") {
  Object.assign(summary, { textContent: text, className: `notice ${tone}`, hidden: false });
  summary.scrollIntoView({ block: "nearest" });
}

async function download() {
  const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  if (!response.ok) return say((await response.json()).message, "error");
  const { name, lines } = JSON.parse(response.headers.get("X-Export-Summary"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(lines.join("\n"), lines.length > 1 ? "warning" : "success");
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  say(strings.working);
  await download().catch(() => say(strings.failed, "error"));
  button.disabled = false;
});
