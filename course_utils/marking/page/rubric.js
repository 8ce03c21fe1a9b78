// Edit a rubric midway.

const WORDS = { looks_for: "What you look for", has: "Tell a student who has it", lacks: "Tell one who lacks it" };

function addEditorRow(line) {
  const number = $("editor-lines").children.length + 1;
  const points = { name: "points", type: "number", step: "any", min: -10000, max: 10000, required: true };
  const fields = [
    element("input", { ...points, value: line.points, ariaLabel: `Points of line ${number}` }),
    ...Object.entries(WORDS).map(([name, words]) =>
      element("textarea", { name, rows: 3, maxLength: 2000, value: line[name], ariaLabel: `${words}, line ${number}` }),
    ),
  ];
  $("editor-lines").append(element("tr", { line, fields }, ...fields.map((field) => element("td", {}, field))));
  showTotal();
  return fields;
}

function addLine() {
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(16);
  addEditorRow({ id, points: 1, looks_for: "", has: "", lacks: "" })[0].select();
}

// A new line that was left without words is dropped.
function editedLines() {
  const valueOf = (field) => [field.name, field.type === "number" ? field.valueAsNumber || 0 : field.value.trim()];
  return [...$("editor-lines").children]
    .map(({ line, fields }) => ({ ...line, ...Object.fromEntries(fields.map(valueOf)) }))
    .filter((line, at) => line.looks_for || at < state.question.lines.length);
}

function showTotal() {
  const total = editedLines().reduce((sum, line) => sum + Math.max(line.points, 0), 0);
  $("editor-total").textContent = `The lines give ${figure(total)}; a score stays within 0 and ${figure(state.question.points)}.`;
}

function openEditor() {
  if (!state.question.written) return;
  $("editor-lines").replaceChildren();
  state.question.lines.forEach(addEditorRow);
  $("editor").showModal();
  if (state.question.lines.length) $("editor-lines").querySelector("input").select();
  else addLine();
}

function putLines(question, answer, lines, what) {
  const edit = { question: question.id, seen: question.lines, lines };
  const scores = () => question.answers.map((each) => scoreOf(question, each, each.mark));
  const before = scores();
  question.lines = lines;
  for (const each of question.answers) if (each.draft && hasTicks(each.draft)) each.draft.ticks = ticksFor(question, each.draft.ticks);
  const moved = scores().filter((score, at) => score !== before[at]).length;
  save(what, () => store.saveRubric(edit));
  $("last").textContent = `${what}: ${counted(moved, "score")} followed`;
  state.question = null;
  show(question, answer);
}

$("editor-form").onsubmit = (event) => {
  event.preventDefault();
  const { question, answer } = state;
  const before = question.lines;
  state.undo.push(() => putLines(question, answer, before, "Undid the rubric edit"));
  $("editor").close();
  putLines(question, answer, editedLines(), "Rubric edit");
};
$("editor-form").oninput = showTotal;
$("editor-form").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  $("editor-form").requestSubmit();
};
$("add-line").onclick = addLine;
