// How many exercises have passed: in the contents, and under "Your work".
// EXERCISES, which progress.py writes, lists the exercises of each page.
import { fill, say } from "./labels.js";
import { addTransfer } from "./transfer.js";
import { hasPassed, watch } from "./work.js";

const everyName = Object.values(EXERCISES).flat();
const words = document.querySelector(".book-nav").dataset;
const panel = document.querySelector("#your-work");

function namesBehind(link) {
  if (link.hash === "#your-work") return everyName;
  // Some hosts drop the .html from a page's own address.
  if (!link.hash) return EXERCISES[link.pathname.match(/([^/]*?)(\.html)?$/)[1]] ?? [];
  const cells = document.getElementById(link.hash.slice(1))?.querySelectorAll("[data-exercise]") ?? [];
  return [...cells].map((cell) => cell.dataset.exercise).filter((name) => everyName.includes(name));
}

const score = (names) => ({ n: names.filter(hasPassed).length, total: names.length });

function addTally(link, names) {
  const tally = Object.assign(document.createElement("span"), { className: "tally", role: "img" });
  const title = document.createElement("span");
  title.append(...link.childNodes);
  link.append(title, tally);
  watch(() => {
    const { n, total } = score(names);
    tally.hidden = n === 0;
    tally.classList.toggle("complete", n === total);
    tally.ariaLabel = tally.title = fill(words.tally, { n, total });
    say(tally, n ? `${n === total ? "✓ " : ""}${n}/${total}` : "");
  });
}

// By then the editors, if the page has any, have named their cells.
addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll(".book-nav a, .page-nav a")) {
    const names = namesBehind(link);
    if (names.length) addTally(link, names);
  }
  if (!panel) return;
  watch(() => say(panel.querySelector(".total"), fill(words.tally, score(everyName))));
  addTransfer(panel, [...everyName, ...Object.keys(RETIRED)]);
});
