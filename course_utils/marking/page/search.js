// Find any answer to the question, marked or not.

const MAX_RESULTS = 200;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function answerRow(tag, answer, text) {
  const cells = [`#${answer.number}`, standingOf(state.question, answer), text];
  return element(tag, {}, ...cells.map((cell) => element("span", {}, cell)));
}

function matches(answer, words) {
  const who = [state.names[answer.number], ...(state.ids[answer.number] ?? [])];
  const about = [answer.text, shownMark(answer).comment, answer.mark.marker, answer.doubt, ...who];
  const text = folded([...about, standingOf(state.question, answer)].join(" "));
  return words.every((word) => (/^#\d+$/.test(word) ? word === `#${answer.number}` : text.includes(word)));
}

function showResults() {
  const words = folded($("query").value).split(/\s+/);
  const found = state.question.answers.filter((answer) => matches(answer, words));
  $("hits").textContent = counted(found.length, "answer") + (found.length > MAX_RESULTS ? `; the first ${MAX_RESULTS} are listed` : "");
  const row = (answer) => {
    const name = state.showNames ? `${state.names[answer.number]}: ` : "";
    const onclick = () => {
      $("search").close();
      show(state.question, answer);
    };
    return Object.assign(answerRow("button", answer, name + (answer.text.slice(0, 200) || "(no answer)")), { type: "button", onclick });
  };
  $("results").replaceChildren(...found.slice(0, MAX_RESULTS).map(row));
}

function openSearch() {
  $("query").value = "";
  showResults();
  $("search").showModal();
}

$("query").oninput = showResults;
$("query").onkeydown = (event) => {
  if (event.key === "Escape") $("search").close(); // the browser would only empty the field
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("results").firstChild?.click();
};
arrowsThrough($("query"), $("results"));
