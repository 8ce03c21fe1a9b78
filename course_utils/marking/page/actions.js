// What the marker does to an answer.

function draft(change) {
  const { answer } = state;
  const mark = { ...shownMark(answer), ...change };
  const gist = (each) => JSON.stringify([Object.keys(each.ticks).filter((id) => each.ticks[id]).sort(), each.typed, each.comment]);
  answer.draft = gist(mark) === gist(answer.mark) ? null : mark;
  store.keepDraft(answer);
  showMark();
}

function tick(at) {
  const { question, answer } = state;
  const line = question.lines[at];
  if (!line) return;
  const ticks = ticksFor(question, shownMark(answer).ticks);
  const has = !ticks[line.id];
  for (const other of question.lines) if (line.level && other.level) ticks[other.id] = false;
  $("typed").value = "";
  draft({ ticks: { ...ticks, [line.id]: has }, typed: null, marker: "" });
}

// NaN if it is no score that this question can have.
function typedScore() {
  const text = $("typed").value.trim().replace(",", ".");
  const score = text === "" ? null : Number(text);
  const isAsSaved = score === state.answer.mark.typed; // Formgrader allows more than the points
  return isAsSaved || (score >= 0 && score <= state.question.points) ? score : NaN;
}

function typeScore() {
  if (!Number.isNaN(typedScore())) draft({ typed: typedScore(), marker: "" });
}

function adopt(mark) {
  const isInRubric = ([id]) => state.question.lines.some((line) => line.id === id);
  draft({ ...mark, ticks: Object.fromEntries(Object.entries(mark.ticks).filter(isInRubric)) });
  show(state.question, state.answer);
}

function putMarks(question, pairs, what) {
  const changes = pairs.map(([answer, mark]) => ({ id: answer.id, version: answer.version, seen: answer.mark, mark }));
  for (const [answer, mark] of pairs) {
    Object.assign(answer, { mark, draft: null, skipped: false });
    store.keepDraft(answer);
  }
  save(what, () => store.saveMarks(changes));
  $("last").textContent = what;
}

function give(pairs, what) {
  const { question, answer } = state;
  const before = pairs.map(([each]) => [each, each.mark]);
  state.undo.push(() => {
    putMarks(question, before, `Undid “${what}”`);
    show(question, answer);
  });
  putMarks(question, pairs, what);
  moveOn();
}

function saveAndMoveOn() {
  const { question, answer } = state;
  const mark = completed(question, answer);
  const score = scoreOf(question, answer, mark);
  if (score === null || Number.isNaN(typedScore())) {
    $("problem").textContent = `Type a score from 0 to ${figure(question.points)}.`;
    return $("typed").select();
  }
  if (!isWaiting(answer)) return moveOn();
  give([[answer, mark]], `Answer #${answer.number}: ${figure(score)} of ${figure(question.points)}`);
}

function moveOn() {
  const { question, answer } = nextWaiting() ?? state;
  const isNew = question !== state.question;
  show(question, answer);
  // So that a marker in full flow does not tick the next question by the last one's rubric.
  if (isNew) $("held").prepend(element("div", { className: "good" }, `A new question: ${question.title}`));
}

function skip() {
  state.answer.skipped = true;
  $("last").textContent = `Skipped answer #${state.answer.number}; it comes back at the end`;
  moveOn();
}

// What has not been saved goes first.
function undo() {
  if (!state.answer.draft) return state.undo.pop()?.();
  draft(state.answer.mark);
  show(state.question, state.answer);
}

function stepAnswer(by) {
  const { answers } = state.question;
  show(state.question, answers.at((answers.indexOf(state.answer) + by) % answers.length));
}

// Where nothing waits, the same student's answer is shown.
function openQuestion(at) {
  const question = state.questions.at(at % state.questions.length);
  const own = question.answers.find((answer) => answer.number === state.answer?.number);
  show(question, (state.showNames && own) || waitingIn(question)[0] || own || question.answers[0]);
}

function toggleNames() {
  state.showNames = !state.showNames;
  showAnswer();
}
