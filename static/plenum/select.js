// Turns a selection in the bill's text into the address of the form that amends or corrects it.

const buttons = document.querySelectorAll("[data-selection]");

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
  const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
  const touched = [...document.querySelectorAll(".passage .legal")]
    .filter((paragraph) => range?.intersectsNode(paragraph))
    .map((paragraph) => ({
      at: paragraph.parentElement.id,
      start: offset(paragraph, range.startContainer, range.startOffset),
      end: offset(paragraph, range.endContainer, range.endOffset),
    }))
    .filter(({ start, end }) => start < end);
  for (const button of buttons) {
    button.hidden = !touched.length;
    if (!touched.length) continue;
    const action = button.dataset.selection;
    const [first, through] = [touched[0], touched.at(-1).at];
    if (action) button.search = new URLSearchParams({ action, ...first, through });
    else button.search = new URLSearchParams(touched.length === 1 ? first : { at: first.at, through });
  }
});

// Or pressing it would clear the selection, and hide it before the click.
for (const button of buttons) button.addEventListener("pointerdown", (event) => event.preventDefault());
