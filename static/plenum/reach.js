// Keeps the focus, and whatever is being typed, while parts of a page are redrawn.

const FOCUSABLE = "a[href], button, summary, input:not([type=hidden]), select, textarea, [tabindex]";

// So that a run which stops behind another tab still counts as news.
const unwatched = () => (document.hidden ? { "Plenum-Hidden": "true" } : {});

// Returns a function that finds the focused control again, after `part` has been redrawn.
function focusIn(part) {
  const focused = document.activeElement;
  if (!part.contains(focused)) return () => {};
  const nameOf = (each) => each.id || each.getAttribute("href") || each.parentElement?.id || each.tagName;
  const [name, id] = [nameOf(focused), part.id];
  const controls = () => [...(document.getElementById(id) ?? part).querySelectorAll(FOCUSABLE)];
  const alike = () => controls().filter((each) => nameOf(each) === name);
  const [nth, place] = [alike().indexOf(focused), controls().indexOf(focused)];
  return () => (alike()[nth] ?? alike()[0] ?? controls()[place] ?? controls().at(-1))?.focus({ preventScroll: true });
}

// Returns a function that puts back what was being typed in `part`, with its caret, after a redraw.
function typingIn(part) {
  const boxes = [...part.querySelectorAll("textarea[id], input[id]:is([type=text], [type=number])")];
  const kept = boxes
    .filter((box) => box.value !== box.defaultValue || box === document.activeElement)
    .map(({ id, value, selectionStart, selectionEnd }) => ({ id, value, selectionStart, selectionEnd }));
  return () => {
    for (const { id, value, selectionStart, selectionEnd } of kept) {
      const box = document.getElementById(id);
      if (!box) continue;
      if (box.value !== value) box.value = value;
      if (selectionStart !== null) box.setSelectionRange(selectionStart, selectionEnd);
    }
  };
}

// A table that scrolls sideways must take the focus, or the arrow keys cannot move it.
function reachScrollers() {
  for (const each of document.querySelectorAll(".scroll")) {
    if (each.scrollWidth > each.clientWidth) each.tabIndex = 0;
  }
}

let refocus = () => {};
let retype = () => {};
document.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.headers, unwatched()));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  refocus = focusIn(detail.target);
  retype = typingIn(detail.target);
});
document.addEventListener("htmx:afterSwap", () => {
  retype();
  reachScrollers();
  if (document.activeElement === document.body) refocus();
});
document.addEventListener("toggle", reachScrollers, true);
for (const name of ["load", "resize"]) window.addEventListener(name, reachScrollers);
