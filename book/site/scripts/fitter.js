// Bring the playground's panels up to date, through Python where need be.
import { encode } from "./link.js";
import { call } from "./python.js";

// How long a fit may trail the points before its panel says so, in ms.
const PATIENCE = 400;

export function fitter(panels, presets, status, retry) {
  // The presets bring their fits along, so they need no Python.
  const prepared = new Map(
    presets.flatMap(({ methods, points, fits }) =>
      methods.map((method, i) => [encode({ methods: [method], points }), fits[i]]),
    ),
  );
  const behind = () => panels.filter((panel) => !panel.isCurrent());
  let fitting = false;
  let overdue = false;

  function showPrepared(panel) {
    const question = panel.question();
    const fit = question.points.length ? prepared.get(question.text) : null;
    if (fit !== undefined) panel.show(question, fit);
  }

  function setOverdue(value) {
    overdue = value;
    for (const panel of panels) panel.report(overdue);
  }

  // Returns whether Python answered.
  async function ask(late) {
    const questions = late.map((panel) => panel.question());
    const methods = questions.map(({ method }) => method);
    const timer = setTimeout(setOverdue, PATIENCE, true);
    // A copy, since a point may move before Python is there to be asked.
    const fits = await call(status, "playground:fit", structuredClone(questions[0].points), methods);
    clearTimeout(timer);
    fits?.forEach((fit, i) => late[i].isCurrent() || late[i].show(questions[i], fit));
    setOverdue(false);
    return Boolean(fits);
  }

  // One fit at a time; edits made meanwhile are taken up together by the next.
  return async function refit() {
    behind().forEach(showPrepared);
    if (fitting) return setOverdue(overdue);
    fitting = retry.hidden = true;
    while (behind().length && (await ask(behind())));
    fitting = false;
    retry.hidden = !behind().length;
    for (const panel of behind()) panel.forget();
  };
}
