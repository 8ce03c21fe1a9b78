// Dragging over a chart enters numbers in two sliders, as typing would. The kernel hears only from the
// sliders and never moves them, so no message, however late, can part them from the picture.
let dragged = null;

function enter(slider, number) {
  const box = slider.querySelector(".widget-readout");
  box.textContent = number.toFixed(9);
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, bubbles: true }));
}

function follow(event) {
  const area = dragged.querySelector("[data-step]");
  const box = area.getBoundingClientRect();
  const [left, right, bottom, top] = area.dataset.spans.split(" ").map(Number);
  const step = Number(area.dataset.step);
  const at = (low, high, share) => step * Math.round((low + (high - low) * Math.min(1, Math.max(0, share))) / step);
  enter(panel.querySelector(".live-across"), at(left, right, (event.clientX - box.left) / box.width));
  enter(panel.querySelector(".live-up"), at(bottom, top, (box.bottom - event.clientY) / box.height));
}

panel.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.target.matches("[data-step]")) return;
  event.preventDefault();
  // Every redraw replaces the chart, but its container stays.
  dragged = event.target.closest(".live-picture");
  dragged.setPointerCapture(event.pointerId);
  follow(event);
});
panel.addEventListener("pointermove", (event) => dragged && follow(event));
panel.addEventListener("pointerup", () => (dragged = null));
panel.addEventListener("pointercancel", () => (dragged = null));
panel.classList.add("live-can-drag");
