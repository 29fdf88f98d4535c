// One side of the playground: a method, and its latest fit of the scene.
import { drawFit, drawPoints } from "./board.js";
import { encode } from "./link.js";

export class Panel {
  constructor(element, scene, { colors, view }, words) {
    const [menu, board, score] = ["select", ".board", ".score"].map((part) => element.querySelector(part));
    Object.assign(this, { element, menu, board, score, scene, colors, words });
    board.setAttribute("viewBox", [-view, -view, 2 * view, 2 * view].join(" "));
  }

  // What the panel should show now. The reader may edit on while it is fitted.
  question() {
    const [method, { points }] = [this.menu.value, this.scene];
    return { method, source: points, points: [...points], text: encode({ methods: [method], points }) };
  }

  isCurrent = () => this.answered === this.question().text;

  // A fit may trail a drag, but never stands under another method or scene.
  // It is null with under two classes.
  show({ method, source, points, text }, fit) {
    if (method !== this.menu.value || source !== this.scene.points) return;
    this.answered = text;
    const count = fit && { wrong: fit.wrong.length, n: points.length };
    this.draw(fit, points, fit ? this.words("errors", count) : this.words("few"));
  }

  forget() {
    this.answered = undefined;
    this.draw(undefined, [], "");
  }

  // While Python is overdue, a fit left behind fades and withdraws its count.
  report(overdue) {
    const waiting = overdue && !this.isCurrent();
    this.element.ariaBusy = waiting;
    this.score.textContent = waiting ? this.words("fitting") : this.result;
  }

  draw(fit, points, text) {
    const pick = (indices = []) => indices.map((n) => points[n]);
    this.marked = { wrong: pick(fit?.wrong), support: pick(fit?.support) };
    this.result = text;
    this.report(false);
    drawFit(this.board, fit ?? {}, this.colors);
    this.redraw();
  }

  redraw() {
    const present = new Set(this.scene.points);
    const left = (points) => points.filter((point) => present.has(point));
    drawPoints(this.board, this.scene, left(this.marked.wrong), left(this.marked.support));
  }
}
