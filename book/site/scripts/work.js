// A reader's work on each exercise, shared by both editions and every tab:
//   code     what the editor holds, or "" for the stub
//   passed   the code that last passed, so a pass cannot outlast an edit
//   earlier  all the code that was replaced other than by typing, oldest first
import { isUnsaved, knownKeys, recall, rememberAll, store } from "./storage.js";

const KEY = /^(?:exercise|passed|earlier):(\w+)$/;
const watchers = [];
const announce = () => watchers.forEach((watcher) => watcher());

// A page that Back restores has heard of no change while it was away.
for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, announce);

// Calls the watcher now, and whenever the work may have changed.
export function watch(watcher) {
  watchers.push(watcher);
  watcher();
}

export const codeOf = (name) => recall(`exercise:${name}`) ?? "";
const passedOf = (name) => recall(`passed:${name}`) ?? "";
export const hasPassed = (name) => codeOf(name) !== "" && codeOf(name) === passedOf(name);
export const isAtRisk = (name) => isUnsaved(`exercise:${name}`);

export function workOn(name) {
  return { code: codeOf(name), passed: passedOf(name), earlier: JSON.parse(recall(`earlier:${name}`) ?? "[]") };
}

export function hasWork(name) {
  const { code, passed, earlier } = workOn(name);
  return Boolean(code || passed || earlier.length);
}

// As [name, work] pairs, with any exercise that the book no longer has.
export function allWork() {
  const names = new Set(knownKeys().flatMap((key) => key.match(KEY)?.[1] ?? []));
  return [...names].filter(hasWork).sort().map((name) => [name, workOn(name)]);
}

function entries(name, { code, passed, earlier }) {
  return [
    [`earlier:${name}`, earlier && JSON.stringify([...new Set(earlier)].filter(Boolean))],
    [`passed:${name}`, passed],
    [`exercise:${name}`, code],
  ].filter(([, value]) => value !== undefined);
}

function update(name, changes) {
  rememberAll(entries(name, changes));
  announce();
}

// `seen` is the code that was edited. An edit of outdated code is set aside.
export function saveEdit(name, code, seen) {
  update(name, codeOf(name) === seen ? { code } : { earlier: [...workOn(name).earlier, code] });
}

export function replaceCode(name, code) {
  update(name, { code, earlier: [...workOn(name).earlier, codeOf(name)] });
}

// The code may have changed since its check began, and even passed elsewhere.
export function recordCheck(name, code, passed) {
  if (passed && !hasPassed(name)) update(name, { passed: code });
  if (!passed && code === passedOf(name)) update(name, { passed: "" });
}

function merged(ours, theirs) {
  const code = theirs.code || ours.code;
  const passed = ours.passed && ours.passed === code ? code : theirs.passed || ours.passed;
  const displaced = [theirs.passed, ours.passed].filter((text) => text !== passed);
  if (ours.code !== code) displaced.push(ours.code);
  return { code, passed, earlier: [...ours.earlier, ...theirs.earlier, ...displaced] };
}

// Takes in [name, work] pairs, and returns the pairs whose code they replaced.
// If the browser cannot store them all, changes nothing and returns undefined.
export function takeIn(pairs) {
  const replaced = pairs
    .filter(([name, { code }]) => code && codeOf(name) && code !== codeOf(name))
    .map(([name]) => [name, workOn(name)]);
  if (!store(pairs.flatMap(([name, work]) => entries(name, merged(workOn(name), work))))) return;
  announce();
  return replaced;
}
