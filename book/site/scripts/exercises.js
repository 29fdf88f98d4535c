// Turn each cell tagged "exercise" into an editor with a Check button.
import { createEditor } from "./editor.js";
import { call, stop } from "./python.js";
import { recall, remember } from "./storage.js";

const language = document.documentElement.lang.slice(0, 2);
const template = document.querySelector("#workbench");

for (const cell of document.querySelectorAll(".cell.tag_exercise")) {
  const stub = cell.querySelector("pre").textContent.trimEnd();
  const name = stub.match(/^check\((\w+)\)/m)[1];
  const key = `exercise:${name}`;
  cell.replaceChildren(template.content.cloneNode(true));
  const part = (selector) => cell.querySelector(selector);
  const verdict = part(".verdict");

  function show({ status = "", text = "", pictures = "", printed = "" } = {}) {
    verdict.dataset.status = status;
    verdict.textContent = text;
    part(".pictures").innerHTML = pictures;
    part(".printed pre").textContent = printed;
  }

  async function check() {
    if (!part(".stop").hidden) return;
    part(".stop").hidden = false;
    show();
    const result = await call(part(".python-status"), "exercise:run", editor.read(), language, name);
    if (document.activeElement === part(".stop")) part(".check").focus();
    part(".stop").hidden = true;
    show(result);
  }

  const editor = createEditor({
    parent: part(".editor"),
    text: recall(key) || stub,
    label: `${part(".editor").dataset.label} ${name}`,
    onChange: (text) => remember(key, text === stub ? "" : text),
    onSubmit: check,
  });
  part(".check").onclick = check;
  part(".stop").onclick = () => stop();
  part(".reset").onclick = () => {
    if (editor.read() !== stub && !confirm(part(".reset").dataset.question)) return;
    editor.write(stub);
    show();
  };
}
