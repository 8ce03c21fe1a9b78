// A key pressed in a control is not a notebook shortcut. Escape, Shift+Enter and the like still are.
panel.addEventListener("keydown", (event) => {
  const forNotebook = event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
  if (!(forNotebook || event.ctrlKey || event.metaKey || event.altKey)) event.stopPropagation();
});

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
