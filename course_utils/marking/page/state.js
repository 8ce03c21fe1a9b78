// What is being marked. An answer has its saved `mark` and, until Enter is pressed, perhaps a `draft`.

const state = { questions: [], question: null, answer: null, names: {}, ids: {}, showNames: false, undo: [] };

const shownMark = (answer) => answer.draft ?? answer.mark;
const hasTicks = (mark) => Object.keys(mark.ticks).length > 0;
const waitingIn = (question) => question.answers.filter(isWaiting);

function isWaiting(answer) {
  const { mark } = answer;
  return Boolean(answer.draft || !mark.done || (answer.mustScore && mark.typed === null && !hasTicks(mark)));
}

function ticksFor(question, ticks) {
  return Object.fromEntries(question.lines.map((line) => [line.id, Boolean(ticks[line.id])]));
}

function scoreOf(question, answer, mark) {
  if (mark.typed !== null || !hasTicks(mark)) return mark.typed ?? answer.auto;
  const sum = question.lines.reduce((total, line) => total + (mark.ticks[line.id] ? line.points : 0), 0);
  return Math.min(Math.max(sum, 0), question.points);
}

// What Enter would save: with a rubric and no other score, nothing ticked is a mark of 0.
function completed(question, answer, mark = shownMark(answer)) {
  const full = { ...mark, done: true };
  const isTicked = Object.values(mark.ticks).includes(true);
  if (mark.typed !== null) return isTicked ? full : { ...full, ticks: {} };
  if (hasTicks(mark)) return full;
  if (answer.auto === null) return { ...full, ticks: ticksFor(question, {}) };
  return answer.mustScore ? { ...full, typed: answer.auto } : full;
}

function rotated(list, after) {
  const at = list.indexOf(after) + 1;
  return [...list.slice(at), ...list.slice(0, at)];
}

// The next unmarked answer of this question, or else of the next that has one. Skipped ones come after the
// rest of their question, and skipping them all leads on to the next.
function nextWaiting() {
  const questions = [state.question, ...rotated(state.questions, state.question).slice(0, -1)];
  const places = questions.flatMap((question) =>
    rotated(question.answers, state.answer).filter(isWaiting).map((answer) => ({ question, answer })),
  );
  const own = state.answer.skipped ? [] : places.filter(({ question }) => question === state.question);
  const isFresh = ({ answer }) => !answer.skipped;
  return own.find(isFresh) ?? own[0] ?? places.find(isFresh) ?? places.find(({ answer }) => answer !== state.answer) ?? places[0];
}

// One with an earlier mark is left out: that must be seen before it is replaced.
function sameCause(question, answer) {
  const isPlain = (each) => each.cause && each.auto !== null && isWaiting(each) && !each.earlier && !each.draft;
  return isPlain(answer) ? question.answers.filter((each) => each.cause === answer.cause && isPlain(each)) : [];
}
