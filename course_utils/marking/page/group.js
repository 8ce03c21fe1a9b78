// Settle the held scores that have one cause together.

function openGroup() {
  const { question, answer } = state;
  const group = sameCause(question, answer);
  if (group.length < 2) return;
  $("group-title").textContent = `Settle ${group.length} held scores`;
  $("group-list").replaceChildren(...group.map((each) => answerRow("div", each, each.doubt)));
  Object.assign($("group-score"), { value: "", max: question.points });
  $("group-form").onsubmit = (event) => {
    event.preventDefault();
    $("group").close();
    const typed = $("group-score").value === "" ? null : $("group-score").valueAsNumber;
    const pairs = group.map((each) => [each, completed(question, each, { ...each.mark, typed })]);
    give(pairs, `${group.length} held scores: ${typed === null ? "the grader’s kept" : `${figure(typed)} each`}`);
  };
  $("group").showModal();
}
