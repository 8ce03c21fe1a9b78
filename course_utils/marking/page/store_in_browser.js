// An assistant's page keeps marks in the browser, one entry for each, so two tabs cannot erase each other's.

const shared = JSON.parse($("shared").textContent);
const shelf = (kind) => `${kind} ${shared.about.course} ${shared.about.marker} `;
const label = (kind, answer) => `${shelf(kind)}${answer.id} ${answer.version}`;
const unstored = new Map(); // what the browser refused to keep

function storedMarks() {
  const entries = {};
  try {
    Object.assign(entries, Object.fromEntries(Object.entries(localStorage)));
  } catch {
    // Storage is switched off; each save says so.
  }
  Object.assign(entries, Object.fromEntries(unstored));
  const own = Object.keys(entries).filter((name) => name.startsWith(shelf("mark")));
  const oldestFirst = own.map((name) => JSON.parse(entries[name])).sort((a, b) => a.at - b.at);
  return [...new Map(oldestFirst.map((entry) => [entry.id, entry])).values()];
}

function download() {
  const marks = storedMarks().filter((entry) => entry.mark.done);
  const file = new Blob([JSON.stringify({ format: 1, ...shared.about, marks })], { type: "application/json" });
  const name = `${shared.about.assignment}.${shared.about.marker}.marks.json`;
  element("a", { href: URL.createObjectURL(file), download: name }).click();
  $("last").textContent = `Downloaded ${counted(marks.length, "mark")} as ${name}. Send that file back.`;
}

const store = {
  savedWords: "Every mark is kept in this browser. Download them when you finish",
  finishedWords: "Nothing is left to mark. Press D to download your marks, and send that file back.",
  download,
  outputs: async (answer) => shared.outputs[answer.number],

  async load() {
    try {
      for (const answer of shared.questions.flatMap((question) => question.answers)) {
        answer.mark = JSON.parse(localStorage.getItem(label("mark", answer)))?.mark ?? answer.mark;
        answer.draft = JSON.parse(localStorage.getItem(label("draft", answer)));
      }
    } catch {
      return { ...shared, notices: ["This browser keeps nothing for this page. Open the file in another."] };
    }
    return shared;
  },

  async saveMarks(changes) {
    for (const { id, version, mark } of changes) {
      const name = label("mark", { id, version });
      unstored.set(name, JSON.stringify({ id, version, at: Date.now(), mark }));
      try {
        localStorage.setItem(name, unstored.get(name));
      } catch {
        throw new Error("This browser will not keep your marks. Download them before you close the tab.");
      }
      unstored.delete(name);
    }
  },

  keepDraft(answer) {
    try {
      if (answer.draft) localStorage.setItem(label("draft", answer), JSON.stringify(answer.draft));
      else localStorage.removeItem(label("draft", answer));
      return true;
    } catch {
      return false;
    }
  },
};

$("rescue").onclick = download;
