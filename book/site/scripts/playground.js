// Keep the scene, its two panels, its history and the page's address in step.
import { fitter } from "./fitter.js";
import { addKeyboardGestures, addPointerGestures } from "./gestures.js";
import { History } from "./history.js";
import { decode, encode } from "./link.js";
import { Panel } from "./panel.js";
import { Scene } from "./scene.js";

const root = document.querySelector(".playground");
const part = (selector) => root.querySelector(selector);
const all = (selector) => [...root.querySelectorAll(selector)];
const setup = JSON.parse(root.dataset.setup);
const presets = Object.values(setup.presets);

const words = (name, fields) => root.dataset[name].replace(/{(\w+)}/g, (_, field) => fields[field]);
const notify = (text) => (part(".notice").textContent = text);
const state = () => ({ methods: panels.map(({ menu }) => menu.value), points: scene.points });
const linked = () => decode(location.search, setup);

const scene = new Scene(setup, all("[name=brush]"), {
  onEdit: changed,
  onSelect: showSelection,
  onFull: () => notify(words("full", { n: setup.capacity })),
});
const panels = all(".panel").map((element) => new Panel(element, scene, setup, words));
const steps = new History(encode(linked() ?? presets[0]));
const refit = fitter(panels, presets, part(".python-status"), part(".start"));
let unsaved;

function showSelection() {
  for (const panel of panels) panel.redraw();
  const [x, y, k] = scene.selected ?? [];
  notify(scene.selected ? words("point", { x, y, k }) : "");
}

function saveAddress() {
  unsaved = clearTimeout(unsaved);
  history.replaceState(null, "", steps.present);
}

function refresh() {
  part(".undo").ariaDisabled = !steps.past.length;
  part(".redo").ariaDisabled = !steps.future.length;
  showSelection();
  refit();
}

function changed(stroke) {
  steps.record(encode(state()), stroke);
  refresh();
  // Browsers limit how often a page may change its address.
  clearTimeout(unsaved);
  unsaved = setTimeout(saveAddress, 200);
}

function load({ methods, points }) {
  scene.replace(structuredClone(points));
  panels.forEach((panel, i) => {
    panel.menu.value = methods[i];
    panel.forget();
  });
}

function replace(next) {
  load(next);
  scene.putEraserDown();
  changed();
}

function travel(snapshot) {
  if (!snapshot) return;
  load(decode(snapshot, setup));
  changed();
}

// Leaves the address as it is, and so a section that it names.
function followAddress() {
  load(linked() ?? presets[0]);
  steps.record(encode(state()));
  refresh();
  if (!linked() && /[?&](methods|points)=/.test(location.search)) notify(words("unreadable"));
}

followAddress();
addEventListener("popstate", () => {
  unsaved = clearTimeout(unsaved);
  if (encode(linked() ?? presets[0]) !== steps.present) followAddress();
});
// A link must leave from the address of what is on the board.
addEventListener("click", ({ target }) => unsaved && target.closest("a") && saveAddress(), true);

for (const panel of panels) {
  addPointerGestures(panel.board, scene);
  addKeyboardGestures(panel.board, scene);
  panel.menu.onchange = () => {
    panel.forget();
    changed();
  };
}
for (const button of all("[data-preset]")) {
  button.onclick = () => replace(setup.presets[button.dataset.preset]);
}
part(".clear").onclick = () => replace({ ...state(), points: [] });
part(".undo").onclick = () => travel(steps.undo());
part(".redo").onclick = () => travel(steps.redo());
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  if (key !== "z" && !(key === "y" && event.ctrlKey)) return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? steps.redo() : steps.undo());
});
part(".start").onclick = refit;
part(".share").onclick = async () => {
  saveAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    notify(words("copied"));
  } catch {
    notify(words("address"));
  }
};
