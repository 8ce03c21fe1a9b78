// Saves go out in order, behind the marker's back. One that fails stops everything until it is dealt with.

const unsaved = [];
let isSending = false;

function save(what, send) {
  unsaved.push({ what, send });
  if (!$("failure").open) sendAll();
}

async function sendAll() {
  if (isSending) return;
  isSending = true;
  $("saved").textContent = "Saving…";
  const refused = [];
  let failure = null;
  while (unsaved.length && !failure) {
    try {
      await unsaved[0].send();
      unsaved.shift();
    } catch (error) {
      // Trying a refused one again cannot help, and must not hold up those behind it.
      if (error.outOfDate) refused.push({ ...unsaved.shift(), error });
      else failure = error;
    }
  }
  isSending = false;
  if (failure) showFailure([...refused, ...unsaved], failure, "Try again", sendAll);
  else if (refused.length) showFailure(refused, refused[0].error, "Reload", () => location.reload());
  else showSaved();
}

function showSaved() {
  $("saved").textContent = store.savedWords;
  document.title = document.title.replace("NOT SAVED: ", "");
}

function showFailure(saves, error, remedy, act) {
  $("saved").textContent = "NOT SAVED";
  document.title = `NOT SAVED: ${document.title.replace("NOT SAVED: ", "")}`;
  $("failure-what").textContent = `${saves.map(({ what }) => what).join("; ")}.`;
  $("failure-cause").textContent = error.message;
  $("retry").textContent = remedy;
  $("retry").onclick = () => {
    $("failure").close("dealt with");
    act();
  };
  $("failure").returnValue = "";
  $("failure").showModal();
}

$("failure").oncancel = (event) => event.preventDefault();
$("failure").onclose = () => $("failure").returnValue || $("failure").showModal(); // a second Escape cannot be refused

addEventListener("beforeunload", (event) => {
  const drafts = state.questions.flatMap((question) => question.answers).filter((answer) => answer.draft);
  if (unsaved.length || !drafts.every(store.keepDraft)) event.preventDefault();
});
