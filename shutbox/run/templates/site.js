// A figure opens on a tap: whole, or zoomed if it already fills the width. It is a step in the history, so Back closes it.
const viewer = document.querySelector("dialog"), zoom = document.getElementById("zoom");
const setZoom = (on) => zoom.setAttribute("aria-pressed", viewer.classList.toggle("zoomed", on));
viewer.addEventListener("click", (tap) => (tap.target === zoom ? setZoom() : viewer.close()));
viewer.addEventListener("close", () => history.state?.enlarged && history.back());
addEventListener("popstate", () => viewer.close());
for (const image of document.querySelectorAll(".output img, figure img")) {
  const enlarge = () => {
    Object.assign(viewer.querySelector("img"), { src: image.src, alt: image.alt });
    setZoom(image.clientWidth > 0.8 * innerWidth);
    viewer.showModal();
    history.pushState({ enlarged: true }, "");
  };
  Object.assign(image, { tabIndex: 0, onclick: enlarge });
  image.setAttribute("role", "button");
  image.insertAdjacentHTML("afterend", '<small class="hint">Tap or click to enlarge</small>');
  image.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    enlarge();
  };
}

// On a phone, a table that holds sentences is set as a list, with each cell under its heading.
for (const table of document.querySelectorAll(".wide > table")) {
  const cells = [...table.querySelectorAll("td")];
  table.classList.toggle("wordy", cells.some((cell) => cell.textContent.split(" ").length > 12));
  for (const cell of cells) cell.dataset.head = table.rows[0].cells[cell.cellIndex].textContent;
}

// A table, a formula or code that is wider than the page says so.
const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.previousElementSibling?.className === "sideways") target.previousElementSibling.remove();
    if (target.scrollWidth <= target.clientWidth + 1) continue;
    const more = target.querySelector("table") ? "more columns" : "the rest";
    target.tabIndex = 0;
    target.insertAdjacentHTML("beforebegin", `<span class="sideways">Scroll sideways for ${more} →</span>`);
  }
});
for (const block of document.querySelectorAll("main :is(.wide, .output_html, pre)")) watcher.observe(block);

// The switch that hides the code holds from page to page, where the browser lets it be stored:
// Jupyter serves pages in a sandbox that does not.
const noCode = document.getElementById("no-code");
if (noCode) {
  const hide = () => document.body.classList.toggle("no-code", noCode.checked);
  const recall = () => {
    try { noCode.checked = localStorage.shutboxNoCode === "true"; } catch {}
    hide();
  };
  noCode.onchange = () => {
    hide();
    try { localStorage.shutboxNoCode = noCode.checked; } catch {}
  };
  recall();
  addEventListener("pageshow", recall); // after Back, too
}
