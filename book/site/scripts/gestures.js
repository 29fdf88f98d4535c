// Mouse, touch and keyboard on a panel, turned into edits of the scene.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
// A press takes a point within its grip, and is a click while it stays within
// its slack, both in pixels. A finger must first rest, in milliseconds, since
// one that moves at once is scrolling the page.
const MOUSE = { grip: 8, slack: 3, rest: 0 };
const FINGER = { grip: 16, slack: 10, rest: 300 };
// How near to the keyboard's cross a point is under it, in the data's units.
const UNDER_CROSS = 0.08;

export function addPointerGestures(board, scene) {
  let press;

  const locate = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
    return [x, -y];
  };
  const pointAt = (place) => scene.nearest(place, press.grip / board.getScreenCTM().a);
  const erase = (place) => scene.remove(pointAt(place), press.stroke);

  function takeHold() {
    const point = pointAt(press.place);
    press.holding = press.erasing || Boolean(point);
    if (press.erasing) return erase(press.place);
    scene.select(point);
    board.classList.toggle("holding", press.holding);
  }

  function letGo() {
    if (!press) return;
    clearTimeout(press.resting);
    press.down = false;
    board.classList.remove("holding");
  }

  board.onpointerdown = (event) => {
    letGo();
    press = undefined;
    if (event.button !== 0 || !event.isPrimary) return;
    board.setPointerCapture(event.pointerId);
    press = {
      ...(event.pointerType === "mouse" ? MOUSE : FINGER),
      start: event,
      place: locate(event),
      erasing: scene.erasing(),
      stroke: Symbol(),
      down: true,
    };
    if (press.rest) press.resting = setTimeout(takeHold, press.rest);
    else takeHold();
  };
  board.onpointermove = (event) => {
    if (!press?.down) return;
    const { clientX, clientY } = press.start;
    press.moved ||= Math.hypot(event.clientX - clientX, event.clientY - clientY) > press.slack;
    if (!press.moved) return;
    clearTimeout(press.resting);
    if (!press.holding) return;
    if (press.erasing) erase(locate(event));
    else scene.moveTo(locate(event));
  };
  board.onpointerup = board.onpointercancel = letGo;
  // The browser knows a tap from a swipe, or from a touch that stops a scroll.
  board.onclick = () => {
    if (!press) return;
    if (press.erasing && !press.holding) erase(press.place);
    if (!press.erasing && !(press.holding && press.moved)) scene.add(press.place);
    press = undefined;
  };

  const whileHolding = (event) => press?.down && press.holding && event.preventDefault();
  board.addEventListener("touchmove", whileHolding, { passive: false });
  board.oncontextmenu = (event) => void whileHolding(event);
}

export function addKeyboardGestures(board, scene) {
  const chosen = () => scene.selected ?? scene.nearest(scene.cursor, UNDER_CROSS);
  const remove = () => scene.remove(chosen());
  // On a point, Enter puts it down or picks it up: a new one would hide it.
  const enter = () => {
    if (scene.erasing()) remove();
    else if (chosen()) scene.select(scene.selected ? undefined : chosen());
    else scene.add(scene.cursor);
  };
  const commands = {
    Enter: enter,
    Delete: remove,
    Backspace: remove,
    Escape: () => scene.select(undefined),
    n: () => scene.selectNext(1),
    p: () => scene.selectNext(-1),
  };
  board.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const command = commands[key] ?? commands[key.toLowerCase()];
    const step = event.shiftKey ? 1 : 0.1;
    if (ARROWS[key]) scene.moveTo(scene.cursor.map((at, i) => at + step * ARROWS[key][i]));
    else if (/^\d$/.test(key)) scene.chooseBrush(key);
    else if (command) command();
    else return;
    event.preventDefault();
  };
}
