// Turn each cell tagged "exercise" into an editor with a Check button.
import { cancelChecks, checkUnderWay, latestCheck, requestCheck } from "./checks.js";
import { listEarlier } from "./earlier.js";
import { createEditor } from "./editor.js";
import { say } from "./labels.js";
import "./progress.js";
import { watchRetired } from "./retired.js";
import { codeOf, hasPassed, isAtRisk, recordCheck, replaceCode, saveEdit, watch } from "./work.js";

const template = document.querySelector("#workbench");

// The heading of the task that a cell answers.
function headingOf(cell) {
  const before = cell.previousElementSibling;
  return before?.matches(".exercise") ? before.firstElementChild : before && headingOf(before);
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function addWorkbench(cell) {
  const stub = cell.querySelector("pre").textContent.trimEnd();
  const name = stub.match(/^check\((\w+)\)/m)[1];
  cell.dataset.exercise = name;
  cell.replaceChildren(template.content.cloneNode(true));
  const part = (selector) => cell.querySelector(selector);
  const [verdict, note, status] = [".verdict", ".note", ".python-status"].map(part);
  const marks = [part(".actions .pass"), part(".actions .pass").cloneNode(true)];
  headingOf(cell)?.append(" ", marks[1]);
  status.dataset.running = note.dataset.running;
  part(".keys").id = `keys-${name}`;

  // The stored code that the editor shows, the last check to end, and its
  // result as far as it is on show.
  let seen = codeOf(name);
  let ended;
  let shown;
  let justReset = false;

  function show(result) {
    if (result === shown) return;
    shown = result;
    verdict.dataset.status = result?.status ?? "";
    verdict.textContent = result?.text ?? "";
    part(".pictures").innerHTML = result?.pictures ?? "";
    part(".printed pre").textContent = result?.printed ?? "";
  }

  function situation(pending, outdated) {
    if (pending && pending !== checkUnderWay()) return "waiting";
    if (pending) return pending.slow && "slow";
    if (justReset) return "reset";
    if (ended?.displaced) return "displaced";
    if (ended?.slow && !ended.result && !outdated) return "endless";
    return outdated && ended.result && !hasPassed(name) && "changed";
  }

  function refresh() {
    if (codeOf(name) !== seen) {
      seen = codeOf(name);
      justReset = false;
      editor.load(seen || stub);
    }
    const pending = latestCheck(name);
    const outdated = ended && ended.source !== editor.read();
    // A failure stays in sight while the reader mends it. A pass does not.
    show(pending || (outdated && ended.result?.passed) ? undefined : ended?.result);
    say(note, note.dataset[situation(pending, outdated)] ?? "");
    say(part(".at-risk"), isAtRisk(name) ? part(".at-risk").dataset.words : "");
    for (const mark of marks) mark.hidden = !hasPassed(name);
    status.hidden = Boolean(pending) && checkUnderWay().name !== name;
    part(".check").ariaDisabled = pending?.source === editor.read();
    if (!pending && document.activeElement === part(".stop")) part(".check").focus();
    part(".stop").hidden = !pending;
  }

  function finish(check) {
    ended = check;
    if (check.result) recordCheck(name, check.source, check.result.passed);
    const watching = cell.contains(document.activeElement) && isOnScreen(cell);
    refreshAll();
    if (watching && shown && check.source === editor.read()) verdict.scrollIntoView({ block: "nearest" });
  }

  function check() {
    justReset = false;
    requestCheck({ name, source: editor.read(), status, onSlow: refresh, onEnd: finish });
    refresh();
  }

  function save(text) {
    const before = seen;
    seen = text === stub ? "" : text;
    justReset = false;
    saveEdit(name, seen, before);
  }

  const editor = createEditor({
    parent: part(".editor"),
    text: seen || stub,
    attributes: { "aria-label": `${part(".editor").dataset.label} ${name}`, "aria-describedby": part(".keys").id },
    onChange: save,
    onSubmit: check,
  });
  part(".check").onclick = check;
  part(".stop").onclick = () => {
    cancelChecks(name);
    refresh();
  };
  part(".reset").onclick = () => {
    if (editor.read() === stub) return;
    ended = undefined;
    const hadCode = codeOf(name) !== "";
    // Written as an edit, so that Undo takes it back too.
    seen = "";
    replaceCode(name, "");
    editor.write(stub);
    justReset = hadCode;
    refresh();
  };
  listEarlier(part(".earlier"), name, editor.focus);
  return refresh;
}

const refreshers = [...document.querySelectorAll(".cell.tag_exercise")].map(addWorkbench);
const refreshAll = () => refreshers.forEach((refresh) => refresh());
watchRetired((cell) => refreshers.push(addWorkbench(cell)));
watch(refreshAll);
