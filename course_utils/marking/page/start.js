// Open the page at the first answer that waits; written answers come before held scores.

try {
  const { questions, names = {}, ids = {}, notices = [] } = await store.load();
  Object.assign(state, { questions, names, ids });
  $("notice").textContent = notices.join(" ");
  $("desk").hidden = false;
  const written = questions.filter((question) => question.written);
  const first = [...written, ...questions].find((question) => waitingIn(question).length) ?? written[0] ?? questions[0];
  openQuestion(questions.indexOf(first));
  showSaved();
  listen();
} catch (error) {
  $("notice").textContent = error.message;
}
