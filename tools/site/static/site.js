// A formula or table that is wider than the page says so, and can be scrolled from the keyboard.
function markWhatScrolls() {
  for (const box of document.querySelectorAll(".formula, .table-wrapper, .cell_output .output")) {
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    box.classList.toggle("scrolls", scrolls);
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

addEventListener("DOMContentLoaded", () => {
  new ResizeObserver(() => requestAnimationFrame(markWhatScrolls)).observe(document.querySelector("article"));
});
