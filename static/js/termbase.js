// Search as one types, ticking a whole page, and more rows in the entry form.

// A search waits while an input method is composing, so that half-typed pinyin does not replace the results.
for (const type of ["input", "compositionend"]) {
  document.addEventListener(type, (event) => {
    if (!event.isComposing) event.target.closest("form[role=search]")?.dispatchEvent(new Event("typed"));
  });
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=concept]")) box.checked = target.checked;
  }
});

document.addEventListener("click", ({ target }) => {
  const prefix = target.dataset.addRow;
  if (!prefix) return;
  const total = target.form.elements[`${prefix}-TOTAL_FORMS`];
  const body = target.parentElement.querySelector("tbody");
  const row = body.lastElementChild.cloneNode(true);
  row.querySelectorAll(".errorlist").forEach((list) => list.remove());
  for (const field of row.querySelectorAll("[name]")) {
    field.name = field.name.replace(/-\d+-/, `-${total.value}-`);
    field.id = `id_${field.name}`;
    if (!field.matches("select")) field.value = "";
  }
  total.value = Number(total.value) + 1;
  body.append(row);
  window.htmx.process(row);
  row.querySelector("input[type=text], textarea").focus();
});
