// An exercise that the book has replaced is shown only to a reader who has work on it.
// RETIRED, which progress.py writes, gives the page, stub and task of each.
import { hasWork, watch } from "./work.js";

const language = document.documentElement.lang.slice(0, 2);

function addCell({ stub, task }) {
  const parts = document.querySelector("#retired").content.cloneNode(true);
  const cell = parts.querySelector(".cell");
  parts.querySelector(".task").innerHTML = task[language];
  cell.querySelector("pre").textContent = stub;
  document.querySelector("#exercises").append(parts);
  return cell;
}

// Work may also arrive later, from an import or another tab.
export function watchRetired(onCell) {
  for (const [name, exercise] of Object.entries(RETIRED)) {
    if (!document.body.classList.contains(`page-${exercise.page}`)) continue;
    let cell;
    watch(() => {
      if (!cell && hasWork(name)) onCell((cell = addCell(exercise)));
    });
  }
}
