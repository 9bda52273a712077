// Fetch the export, so that the page can say what the format could not hold. A long one is a job, which it follows.
const form = document.getElementById("export");
const summary = document.getElementById("summary");
const progress = document.getElementById("progress");
const strings = JSON.parse(document.getElementById("strings").textContent);

function say(text, tone = "") {
  Object.assign(summary, { textContent: text, className: `notice ${tone}`, hidden: false });
  summary.scrollIntoView({ block: "nearest" });
}

function save(href, name, lines) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
  say(lines.join("\n"), lines.length > 1 ? "warning" : "success");
}

async function follow({ card, state }) {
  summary.hidden = true;
  for (let first = true; ; first = false) {
    const job = await (await fetch(state)).json();
    if (job.status === "succeeded") return save(job.result.download, "", job.message.split("\n"));
    if (!["queued", "running"].includes(job.status)) return say(job.message || strings.cancelled, "error");
    if (!progress.contains(document.activeElement)) progress.innerHTML = await (await fetch(card)).text();
    if (first) progress.scrollIntoView({ block: "nearest" });
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

async function download() {
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (!response.ok) return say((await response.json()).message, "error");
  if (response.status === 202) return follow(await response.json());
  const { name, lines } = JSON.parse(response.headers.get("X-Export-Summary"));
  const href = URL.createObjectURL(await response.blob());
  save(href, name, lines);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  say(strings.working);
  await download().catch(() => say(strings.failed, "error"));
  progress.replaceChildren();
  button.disabled = false;
});
