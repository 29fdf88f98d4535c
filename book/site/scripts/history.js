// Undo and redo, over snapshots that are strings.
export class History {
  past = [];
  future = [];

  constructor(present) {
    this.present = present;
  }

  // Changes that come with the same stroke, such as a drag's, are one step.
  record(snapshot, stroke) {
    if (snapshot === this.present) return;
    if (!stroke || stroke !== this.stroke) this.past.push(this.present);
    Object.assign(this, { present: snapshot, future: [], stroke });
  }

  undo = () => this.move(this.past, this.future);
  redo = () => this.move(this.future, this.past);

  // Returns the snapshot to show, or undefined if there is none that way.
  move(from, to) {
    if (!from.length) return;
    to.push(this.present);
    this.stroke = undefined;
    return (this.present = from.pop());
  }
}
