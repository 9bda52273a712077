// Search as one types, ticking a whole page, and more rows and offered sentences in the entry form.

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

function addRow(section) {
  const button = section.querySelector("[data-add-row]");
  const total = button.form.elements[`${button.dataset.addRow}-TOTAL_FORMS`];
  const body = section.querySelector("tbody");
  const row = body.lastElementChild.cloneNode(true);
  for (const list of row.querySelectorAll(".errorlist")) list.remove();
  for (const field of row.querySelectorAll("[name]")) {
    field.name = field.name.replace(/-\d+-/, `-${total.value}-`);
    field.id = `id_${field.name}`;
    if (!field.matches("select")) field.value = "";
    else if (field.querySelector('[value=""]')) field.value = "";
  }
  total.value = Number(total.value) + 1;
  body.append(row);
  window.htmx.process(row);
  return row;
}

/** Each sentence of an offer goes into an empty row of the definitions. */
function take(button) {
  const section = document.querySelector(".rows.definitions");
  const fieldOf = (row, name) => row.querySelector(`[name$="-${name}"]`);
  const sentences = [...button.closest(".occurrence").querySelectorAll(".sentence")];
  const rows = sentences
    .filter((sentence) => sentence.textContent.trim())
    .map((sentence) => {
      const row = [...section.querySelectorAll("tbody tr")].find((one) => !fieldOf(one, "text").value) ?? addRow(section);
      fieldOf(row, "language").value = sentence.lang;
      fieldOf(row, "text").value = sentence.textContent.trim();
      fieldOf(row, "source").value = button.dataset.take;
      return row;
    });
  fieldOf(rows[0], "text").focus();
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.addRow) addRow(target.parentElement).querySelector("input[type=text], textarea").focus();
  if (target.dataset.take) take(target);
});
