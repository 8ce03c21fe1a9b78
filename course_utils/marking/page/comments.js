// Comments that were given for this question, the commonest first, narrowed by what is being typed.

const MAX_COMMENTS = 8;

function showComments() {
  const uses = new Map();
  for (const { mark } of state.question.answers) {
    for (const text of mark.comment.split("\n\n").filter(Boolean)) uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  const given = $("comment").value.split("\n\n");
  const kept = uses.has(given.at(-1)) ? given : given.slice(0, -1);
  const typed = (kept === given ? "" : given.at(-1)).toLowerCase().split(/\s+/);
  const fits = (text) => !kept.includes(text) && typed.every((word) => text.toLowerCase().includes(word));
  const offered = [...uses.keys()].filter(fits).sort((a, b) => uses.get(b) - uses.get(a));
  const button = (text) => {
    const onclick = () => {
      $("comment").value = [...kept, text].join("\n\n");
      $("comment").focus();
      draft({ comment: $("comment").value });
    };
    return element("button", { type: "button", title: text, onclick }, `↳ ${text}`);
  };
  $("reuse").replaceChildren(...offered.slice(0, MAX_COMMENTS).map(button));
}

arrowsThrough($("comment"), $("reuse"), () => $("comment").selectionEnd === $("comment").value.length);
