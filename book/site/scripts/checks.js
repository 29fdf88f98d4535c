// Checks take turns at the one Python. Ending a check means starting Python
// again, so a check is ended for the next only once it has run for too long.
import { call, stop } from "./python.js";

// A right answer takes a small part of this, in milliseconds.
const SLOW_AFTER = 5000;
const language = document.documentElement.lang.slice(0, 2);
// The first is under way. Each is { name, source, status, onSlow, onEnd }.
let queue = [];

export const checkUnderWay = () => queue[0];
export const latestCheck = (name) => queue.findLast((check) => check.name === name);

function dropWaiting(name) {
  queue = queue.filter((check, place) => place === 0 || check.name !== name);
}

function makeWay() {
  if (!queue[0].slow || queue.length === 1) return;
  queue[0].displaced = true;
  stop();
}

async function runFirst() {
  const [check] = queue;
  const { name, source, status } = check;
  let timer;
  // The clock starts with the code: a download may take as long as it likes.
  const watcher = new MutationObserver(() => {
    if (status.dataset.state !== "running") return;
    timer ??= setTimeout(() => {
      check.slow = true;
      check.onSlow();
      makeWay();
    }, SLOW_AFTER);
  });
  watcher.observe(status, { attributeFilter: ["data-state"] });
  check.result = await call(status, "exercise:run", source, language, name);
  watcher.disconnect();
  clearTimeout(timer);
  queue.shift();
  if (queue.length) runFirst();
  check.onEnd(check);
}

export function requestCheck(check) {
  if (latestCheck(check.name)?.source === check.source) return;
  dropWaiting(check.name);
  if (queue.push(check) === 1) runFirst();
  else makeWay();
}

export function cancelChecks(name) {
  dropWaiting(name);
  if (queue[0]?.name === name) stop();
}
