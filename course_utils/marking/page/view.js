// Draw the state. The only markup that is inserted is what the course tools have made inert.

function show(question, answer) {
  const isNew = question !== state.question;
  Object.assign(state, { question, answer });
  if (isNew) showQuestion();
  showAnswer();
  showMark();
  showOutputs();
  $("work").scrollTop = 0;
  $("work").focus();
}

function showQuestion() {
  const { question } = state;
  $("prompt").innerHTML = question.promptHtml;
  $("model").innerHTML = question.modelHtml;
  $("brief").scrollTop = 0;
  $("rubric").hidden = !question.written;
  $("typed").labels[0].firstChild.data = question.lines.length ? "Or type a score " : "Type a score ";
  $("notes").replaceChildren(...paragraphs(question.notes));
  $("lines").replaceChildren(...question.lines.map(rubricLine));
}

function rubricLine(line, at) {
  return element(
    "label",
    {},
    element("input", { type: "checkbox", onchange: () => tick(at) }),
    at < 10 ? element("kbd", {}, String((at + 1) % 10)) : "",
    element("span", {}, line.looks_for),
    element("b", {}, `${line.points < 0 ? "−" : "+"}${figure(Math.abs(line.points))}`),
  );
}

function showAnswer() {
  const { question, answer, showNames } = state;
  const name = showNames ? ` · ${state.names[answer.number] || state.ids[answer.number][0]}` : "";
  $("heading").textContent = `Answer #${answer.number}${name}`;
  const text = (showNames && answer.named) || answer.text;
  if (answer.html && text === answer.text) $("answer").innerHTML = answer.html;
  else $("answer").replaceChildren(text ? element("pre", {}, text) : element("p", { className: "quiet" }, "No answer."));
  const withCode = (line) => line.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
  $("found").replaceChildren(
    answer.numbers ? element("pre", {}, `Their numbers:\n${answer.numbers}`) : "",
    ...(answer.found ?? []).map((line) => element("p", {}, ...withCode(line))),
  );

  const box = (title, ...content) => element("div", { className: "warn" }, element("strong", {}, title), ...content);
  const offers = (answer.offers ?? []).map((mark) => {
    const score = scoreOf(question, answer, mark);
    const onclick = () => adopt(mark);
    const words = `Use ${mark.marker ? `${mark.marker}’s` : "your"} mark${score === null ? "" : ` of ${figure(score)}`}`;
    return element("button", { type: "button", className: "small", onclick }, words);
  });
  $("held").replaceChildren(
    answer.doubt ? box("Why this score was held", ...paragraphs([answer.doubt])) : "",
    answer.earlier ? box("Other marks for this answer", ...paragraphs(answer.earlier), ...offers) : "",
  );
  $("typed").value = shownMark(answer).typed ?? "";
  $("comment").value = shownMark(answer).comment;
}

function standingOf(question, answer) {
  const score = scoreOf(question, answer, answer.mark);
  if (answer.draft) return "Not saved yet";
  if (isWaiting(answer)) return score === null ? (answer.skipped ? "Skipped" : "Unmarked") : `Held at ${figure(score)}`;
  return `${figure(score)} of ${figure(question.points)}`;
}

function showMark() {
  const { question, answer } = state;
  const mark = shownMark(answer);
  question.lines.forEach((line, at) => ($("lines").children[at].control.checked = Boolean(mark.ticks[line.id])));
  const by = answer.mark.marker && !answer.draft ? `, by ${answer.mark.marker}` : "";
  $("state").textContent = standingOf(question, answer) + by;
  $("state").classList.toggle("warn", isWaiting(answer) && Boolean(answer.draft || answer.doubt || answer.earlier));

  const ready = completed(question, answer);
  const score = scoreOf(question, answer, ready);
  const verb = ready.typed === null && !hasTicks(ready) ? "Keep the grader’s" : "Give";
  $("save-words").textContent = score === null ? "Type a score" : `${verb} ${figure(score)} of ${figure(question.points)}`;
  $("problem").textContent = "";
  const alike = sameCause(question, answer).length;
  $("together").hidden = alike < 2;
  $("together-words").textContent = `Settle all ${alike} with this cause`;
  $("undo").disabled = !state.undo.length && !answer.draft;
  showComments();
  showProgress();
}

function showProgress() {
  const waiting = state.questions.map((question) => waitingIn(question).length);
  const at = state.questions.indexOf(state.question);
  state.questions.forEach(({ title }, each) => {
    const option = ($("question").options[each] ??= new Option());
    const words = title.replaceAll("`", "") + (waiting[each] && each !== at ? ` · ${waiting[each]} left` : "");
    if (option.text !== words) option.text = words;
  });
  $("question").selectedIndex = at;
  const size = state.question.answers.length;
  Object.assign($("progress"), { max: size, value: size - waiting[at] });
  const elsewhere = waiting.reduce((sum, count) => sum + count) - waiting[at];
  $("left").textContent = `${waiting[at]} of ${size} left${elsewhere ? `, and ${elsewhere} in other questions` : ""}`;
  $("finished").hidden = waiting[at] + elsewhere > 0;
  $("finished").textContent = store.finishedWords;
}
