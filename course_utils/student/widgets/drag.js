// Reports the pointer in data coordinates. Every redraw replaces the chart, so the listeners and the
// pointer capture go on things that stay: the document and the picture's container.
function render({ model, el }) {
  let dragged = null;

  function report(event) {
    const area = dragged.querySelector(".live-area");
    const box = area.getBoundingClientRect();
    const [left, right, bottom, top] = area.dataset.spans.split(" ").map(Number);
    const within = (share) => Math.min(1, Math.max(0, share));
    const x = left + (right - left) * within((event.clientX - box.left) / box.width);
    const y = bottom + (top - bottom) * within((box.bottom - event.clientY) / box.height);
    model.set("at", [x, y, event.timeStamp]);
    model.save_changes();
  }

  function press(event) {
    const target = event.composedPath()[0];
    if (event.button !== 0 || !target.matches(".live-area") || !target.closest(".live-panel").contains(el)) return;
    event.preventDefault();
    dragged = target.closest(".live-picture");
    dragged.setPointerCapture(event.pointerId);
    report(event);
  }

  const removed = new AbortController();
  const on = (name, handle) =>
    document.addEventListener(name, handle, { capture: true, signal: removed.signal });
  on("pointerdown", press);
  on("pointermove", (event) => dragged && report(event));
  on("pointerup", () => (dragged = null));
  on("pointercancel", () => (dragged = null));
  el.classList.add("live-pointer");
  return () => removed.abort();
}

export default { render };
