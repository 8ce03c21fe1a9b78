// What the student's own cells printed and drew, beside their written answer.

const fetched = new Map();
const MAX_FETCHED = 20;

function outputsOf(answer) {
  if (!fetched.has(answer.number)) fetched.set(answer.number, store.outputs(answer));
  if (fetched.size > MAX_FETCHED) fetched.delete(fetched.keys().next().value);
  return fetched.get(answer.number);
}

function outputPart(part) {
  if (!part.png) return element("pre", {}, part.text);
  return element("img", { src: `data:image/png;base64,${part.png}`, alt: "A picture that the student saved" });
}

// The section that the question stands in comes first, then those above it, then those below.
function nearestFirst(cells, question) {
  const sections = new Map();
  for (const cell of cells) sections.set(cell.title, [...(sections.get(cell.title) ?? []), cell]);
  const isAbove = ([, own]) => own[0].at < question.at;
  return [...[...sections].filter(isAbove).reverse(), ...[...sections].filter((each) => !isAbove(each))];
}

async function showOutputs() {
  const { question, answer } = state;
  const pane = $("outputs");
  pane.hidden = !question.hasOutputs;
  $("middle").classList.toggle("with-outputs", question.hasOutputs);
  pane.replaceChildren();
  if (pane.hidden) return;
  let shown;
  try {
    shown = nearestFirst(await outputsOf(answer), question).flatMap(([title, cells]) => {
      const parts = cells.flatMap((cell) => cell.parts).map(outputPart);
      return [element("h3", {}, `Saved output · ${title}`), ...(parts.length ? parts : paragraphs(["None was saved."]))];
    });
  } catch (error) {
    fetched.delete(answer.number);
    shown = paragraphs([`The saved outputs could not be read. ${error.message}`]);
  }
  if (state.answer !== answer) return;
  pane.replaceChildren(...shown);
  const next = rotated(question.answers, answer).find(isWaiting);
  if (next) outputsOf(next).catch(() => fetched.delete(next.number));
}
