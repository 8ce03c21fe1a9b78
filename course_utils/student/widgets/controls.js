// A key pressed in a control is not a notebook shortcut. Escape, Shift+Enter and the like still are.
panel.addEventListener("keydown", (event) => {
  const forNotebook = event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
  if (!(forNotebook || event.ctrlKey || event.metaKey || event.altKey)) event.stopPropagation();
});

// In version 8, End goes to the maximum that a slider had at first, even if that has changed since.
panel.addEventListener("keydown", (event) => {
  const slider = event.target.closest(".noUi-target")?.noUiSlider;
  if (event.key !== "End" || !slider) return;
  event.preventDefault();
  event.stopPropagation();
  slider.set(slider.options.range.max);
}, true);

panel.addEventListener("pointerdown", (press) => {
  const bar = press.target.closest(".slider-container");
  if (!bar) return;
  const release = ({ clientX, clientY }) => {
    // Version 7 keeps a value that Play sent during the click, unless the mouse moves again.
    const move = new MouseEvent("mousemove", { clientX, clientY, buttons: 1, bubbles: true });
    bar.querySelector(".ui-slider")?.dispatchEvent(move);
    // Version 8 leaves the focus on the cell after a click on the bar.
    bar.querySelector("[tabindex]").focus({ preventScroll: true });
  };
  document.addEventListener("pointerup", release, { capture: true, once: true });
}, true);

// Each press asks the kernel for an answer. A redraw would not do, as some presses change nothing.
function askKernel() {
  panel.querySelector(".live-late").classList.add("live-waiting");
  panel.querySelector(".live-connection button").click();
}
panel.addEventListener("pointerdown", askKernel, true);
panel.addEventListener("keyup", askKernel, true);
