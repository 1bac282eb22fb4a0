// Ranks each round again as the slider moves. The server has supplied every mean and deviation.

let chosen = null;

function rank() {
  const slider = document.getElementById("lambda");
  if (!slider) return;
  if (chosen !== null) slider.value = chosen;
  document.querySelector("#penalty output").value = slider.value;
  const score = ({ dataset }) => Number((dataset.mean - slider.value * dataset.deviation).toFixed(9));
  for (const body of document.querySelectorAll(".ranking tbody")) {
    const rows = [...body.rows].sort((a, b) => score(b) - score(a) || a.dataset.order - b.dataset.order);
    for (const row of rows) {
      const value = score(row);
      row.lastElementChild.textContent = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
      row.classList.toggle("leading", row === rows[0]);
    }
    body.append(...rows);
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.id !== "lambda") return;
  chosen = target.value;
  rank();
});
new MutationObserver(rank).observe(document.getElementById("live"), { childList: true });
rank();
