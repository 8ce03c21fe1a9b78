// Small helpers. Text becomes text nodes, so nothing that a student typed is read as markup.

const $ = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const paragraphs = (lines) => (lines ?? []).map((line) => element("p", {}, line));
const figure = (value) => String(Math.round(value * 10000) / 10000);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The up and down arrows lead from a field through the buttons below it.
function arrowsThrough(field, list, mayLeave = () => true) {
  const step = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [field, ...list.children];
    const next = by && stops[stops.indexOf(event.target) + by];
    if (!next || (event.target === field && !mayLeave())) return;
    event.preventDefault();
    next.focus();
  };
  field.addEventListener("keydown", step);
  list.addEventListener("keydown", step);
}
