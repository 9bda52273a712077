// Refuse an oversized file before it is sent, and redraw the preview when another column is chosen.
const files = document.getElementById("files");
files?.addEventListener("change", () => {
  const tooLarge = [...files.files].some((file) => file.size > Number(files.dataset.limit));
  files.setCustomValidity(tooLarge ? files.dataset.tooLarge : "");
  files.reportValidity();
});

for (const select of document.querySelectorAll("select[data-column]")) {
  select.addEventListener("change", () => {
    for (const other of document.querySelectorAll(`select[data-column="${select.dataset.column}"]`)) {
      if (other !== select && other.value === select.value) other.value = select.dataset.was;
    }
    select.form.requestSubmit(document.getElementById("refresh"));
  });
}

// The Enter that picks a pinyin candidate must not start the import.
document.getElementById("corpus")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});
