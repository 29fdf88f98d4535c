// The fold under an editor that lists the exercise's earlier code.
import { replaceCode, watch, workOn } from "./work.js";

export function listEarlier(fold, name, onRestore) {
  const model = fold.querySelector("li");
  let listed;

  function item(code, passed) {
    const entry = model.cloneNode(true);
    entry.querySelector("pre").textContent = code;
    entry.querySelector("small").hidden = code !== passed;
    entry.querySelector("button").onclick = () => {
      replaceCode(name, code);
      onRestore();
    };
    return entry;
  }

  watch(() => {
    const { code, passed, earlier } = workOn(name);
    const versions = [...new Set([passed, ...earlier.reverse()])].filter((text) => text && text !== code);
    const listing = JSON.stringify([versions, passed]);
    if (listing === listed) return;
    listed = listing;
    fold.hidden = versions.length === 0;
    fold.querySelector("ul").replaceChildren(...versions.map((text) => item(text, passed)));
  });
}
