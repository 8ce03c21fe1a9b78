// Keys and buttons.

const stepQuestion = (by) => openQuestion(state.questions.indexOf(state.question) + by);
const scrollOutputs = (by) => $("outputs").scrollBy(0, by * 0.8 * $("outputs").clientHeight);

// For each key, what it does and the button that does the same.
const KEYS = {
  enter: [saveAndMoveOn, "save"],
  s: [skip, "skip"],
  u: [undo, "undo"],
  arrowleft: [() => stepAnswer(-1), "back"],
  arrowright: [() => stepAnswer(1), "on"],
  "[": [() => stepQuestion(-1)],
  "]": [() => stepQuestion(1)],
  "/": [openSearch, "find"],
  "?": [() => $("keys").showModal(), "help"],
  t: [() => $("typed").select()],
  c: [() => $("comment").focus()],
  j: [() => scrollOutputs(1)],
  k: [() => scrollOutputs(-1)],
  g: [openGroup, "together"],
  ...(store.download ? { d: [store.download, "download"] } : { e: [openEditor, "edit"], n: [toggleNames] }),
};

function actionFor(event) {
  const key = event.key.toLowerCase();
  const isTyping = event.target.matches("textarea, #typed");
  if (key === "escape") return () => $("work").focus();
  if (key === "enter") return event.shiftKey || event.target.matches("button") ? null : saveAndMoveOn;
  if (isTyping || event.target.matches("select")) return null;
  if (KEYS[key]) return KEYS[key][0];
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(event.code)?.[1]; // some layouts need Shift for one
  if (!digit) return null;
  if (state.question.lines.length) return () => tick((Number(digit) + 9) % 10);
  return () => {
    $("typed").value = digit;
    $("typed").focus();
    typeScore();
  };
}

function onKey(event) {
  const isBrowsers = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key); // AltGr types these
  if (isBrowsers || event.metaKey || event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not mark the class.
  if (!event.repeat || /^(Arrow|[jk]$)/.test(event.key)) action();
}

function listen() {
  addEventListener("keydown", onKey);
  for (const [action, button] of Object.values(KEYS)) if (button) $(button).onclick = () => action();
  for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
  $("typed").oninput = typeScore;
  $("comment").oninput = () => draft({ comment: $("comment").value });
  let byArrows = false; // they change a closed list at each step, so the focus must stay on it
  $("question").onkeydown = (event) => (byArrows = event.key.startsWith("Arrow"));
  $("question").onpointerdown = () => (byArrows = false);
  $("question").onchange = () => {
    openQuestion($("question").selectedIndex);
    if (byArrows) $("question").focus();
  };
}
