// The playground's points, and the edits that a reader can make to them.
export class Scene {
  points = [];
  cursor = [0, 0];
  selected;

  // The listeners are onEdit, onSelect and onFull. Edits that belong
  // together pass onEdit the same stroke.
  constructor({ reach, capacity }, brushes, listeners) {
    Object.assign(this, { reach, capacity, brushes, lastClass: 0 }, listeners);
    for (const brush of brushes) {
      brush.onchange = () => this.erasing() || (this.lastClass = brush.value);
    }
  }

  brush = () => this.brushes.find((brush) => brush.checked).value;
  erasing = () => this.brush() === "erase";
  putEraserDown = () => this.chooseBrush(this.lastClass);

  chooseBrush(value) {
    this.brushes.find((brush) => brush.value === String(value))?.click();
  }

  // Rounded as a link rounds, so that a shared picture is the same picture.
  snap(place) {
    const inside = (at) => Math.max(-this.reach, Math.min(this.reach, at));
    return place.map((at) => Math.round(100 * inside(at)) / 100);
  }

  nearest([x, y], radius) {
    const distance = (point) => Math.hypot(point[0] - x, point[1] - y);
    const near = this.points.filter((point) => distance(point) <= radius);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  select(point) {
    this.selected = point;
    this.stroke = Symbol();
    if (point) this.cursor = point.slice(0, 2);
    this.onSelect();
  }

  selectNext(step) {
    const now = this.points.indexOf(this.selected);
    this.select(this.points.at((now < 0 ? Math.min(step, 0) : now + step) % this.points.length));
  }

  moveTo(place) {
    this.cursor = this.snap(place);
    if (!this.selected) return this.onSelect();
    this.selected.splice(0, 2, ...this.cursor);
    this.onEdit(this.stroke);
  }

  add(place) {
    if (this.points.length >= this.capacity) return this.onFull();
    this.cursor = this.snap(place);
    this.selected = undefined;
    this.points.push([...this.cursor, Number(this.brush())]);
    this.onEdit();
  }

  remove(point, stroke) {
    if (!point) return;
    this.points.splice(this.points.indexOf(point), 1);
    this.selected = undefined;
    if (!this.points.length) this.putEraserDown();
    this.onEdit(stroke);
  }

  // Edits keep the array, so another array means another scene.
  replace(points) {
    this.points = points;
    this.selected = undefined;
    if (!points.length) this.putEraserDown();
  }
}
