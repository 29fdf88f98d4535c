// The buttons that export and import a reader's work.
import { fill } from "./labels.js";
import { allWork, takeIn } from "./work.js";
import { readFile, writeFile } from "./workfile.js";

export function addTransfer(panel, namesInBook) {
  const [chooser, outcome, undo] = ["input", ".outcome", ".undo"].map((part) => panel.querySelector(part));
  const words = outcome.dataset;
  let replaced = [];

  function report(sentences, { refused = false, undoable = false } = {}) {
    outcome.textContent = sentences.filter(Boolean).join("\n");
    outcome.classList.toggle("refused", refused);
    undo.hidden = !undoable;
  }

  panel.querySelector(".export").onclick = () => {
    const pairs = allWork();
    if (!pairs.length) return report([words.empty]);
    // Sweden writes the local date as year-month-day.
    const download = `linmod-work-${new Date().toLocaleDateString("sv")}.json`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(writeFile(pairs)), download }).click();
    report([fill(words.exported, { file: download, n: pairs.length })], { undoable: !undo.hidden });
  };

  panel.querySelector(".import").onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    const { pairs, fault = "full" } = await readFile(file);
    // Or choosing the same file again would be no change.
    chooser.value = "";
    replaced = pairs && takeIn(pairs);
    if (!replaced) return report([fill(words[fault], { file: file.name }), words.unchanged], { refused: true });
    const unknown = pairs.filter(([name]) => !namesInBook.includes(name));
    report(
      [
        fill(words.imported, { file: file.name, n: pairs.length }),
        replaced.length && fill(words.replaced, { n: replaced.length }),
        unknown.length && fill(words.unknown, { n: unknown.length }),
      ],
      { undoable: replaced.length > 0 },
    );
  };

  undo.onclick = () => {
    panel.querySelector(".import").focus();
    if (takeIn(replaced)) report([words.undone]);
    else report([words.full], { refused: true, undoable: true });
  };
}
