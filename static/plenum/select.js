// Turns a selection in the bill's text into the address of the form that amends it.

const button = document.getElementById("amend");

// Words that the print itself strikes are shown, but are not part of the text. The server counts characters.
function offset(paragraph, node, at) {
  const before = new Range();
  before.selectNodeContents(paragraph);
  if (before.comparePoint(node, at) < 0) return 0;
  if (before.comparePoint(node, at) === 0) before.setEnd(node, at);
  const copy = before.cloneContents();
  for (const gone of copy.querySelectorAll(".gone")) gone.remove();
  return [...copy.textContent].length;
}

document.addEventListener("selectionchange", () => {
  if (!button) return;
  const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
  const touched = [...document.querySelectorAll(".passage .legal")]
    .filter((paragraph) => range?.intersectsNode(paragraph))
    .map((paragraph) => ({
      at: paragraph.parentElement.id,
      start: offset(paragraph, range.startContainer, range.startOffset),
      end: offset(paragraph, range.endContainer, range.endOffset),
    }))
    .filter(({ start, end }) => start < end);
  button.hidden = !touched.length;
  if (touched.length === 1) button.search = new URLSearchParams(touched[0]);
  else if (touched.length) button.search = new URLSearchParams({ at: touched[0].at, through: touched.at(-1).at });
});

// Or pressing it would clear the selection, and hide it before the click.
button?.addEventListener("pointerdown", (event) => event.preventDefault());
