// The instructor's page keeps nothing itself: each mark goes to the gradebook.

const PATIENCE_MS = 10000;

async function ask(path, body, more = "") {
  let reply;
  try {
    const sending = body && { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    reply = await fetch(`/${path}${location.search}${more}`, sending);
  } catch {
    throw new Error("“course mark” does not answer. Is it still running in your terminal?");
  }
  const content = await reply.json();
  if (reply.ok) return content;
  throw Object.assign(new Error(content.error), { outOfDate: [403, 409].includes(reply.status) });
}

const store = {
  savedWords: "Every mark is in the gradebook",
  finishedWords: "Nothing is left to mark. Close this tab, press Ctrl+C in the terminal, and run “course feedback”.",
  load: () => ask("everything"),
  outputs: (answer) => ask("outputs", undefined, `&answer=${answer.id}`),
  saveMarks: (changes) => ask("marks", { changes }),
  saveRubric: (edit) => ask("rubric", edit),
  keepDraft: () => false,
};
