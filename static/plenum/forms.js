// Conveniences only: the server checks everything again.

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.largest) return;
  const megabytes = (bytes) => Math.round(bytes / 2 ** 20);
  const [size, largest] = [target.files[0]?.size ?? 0, Number(target.dataset.largest)];
  const problem = `This file is ${megabytes(size)} MB, and the limit is ${megabytes(largest)} MB.`;
  target.setCustomValidity(size > largest ? problem : "");
  target.reportValidity();
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm;
  if (form.method !== "post") return;
  if ("sent" in form.dataset || (question && !confirm(question))) event.preventDefault();
  else form.dataset.sent = "";
});

window.addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[data-sent]")) delete form.dataset.sent;
});

// Words selected in the bill arrive selected, ready to be typed over.
for (const box of document.querySelectorAll("textarea[data-end]")) {
  const units = (characters) => [...box.value].slice(0, characters).join("").length;
  box.focus();
  box.setSelectionRange(units(box.dataset.start), units(box.dataset.end));
}
