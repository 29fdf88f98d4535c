// Draw one panel of the playground. SVG's y runs down, the data's y up.
const CONTESTED = -2;

// Only what differs is touched, since a drag changes one mark in hundreds.
function draw(group, tag, shapes) {
  while (group.children.length > shapes.length) group.lastChild.remove();
  shapes.forEach((attributes, i) => {
    const shape = group.children[i] ?? group.appendChild(document.createElementNS(group.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) {
      if (shape.getAttribute(name) !== String(value)) shape.setAttribute(name, value);
    }
  });
}

export function drawPoints(board, { points, cursor: [x, y] }, wrong, support) {
  const marker = ([x, y, k]) => ({ href: `#marker-${k}`, x, y: -y });
  const circle = (r) => ([x, y]) => ({ cx: x, cy: -y, r });
  draw(board.querySelector(".points"), "use", points.map(marker));
  draw(board.querySelector(".rings"), "circle", wrong.map(circle(0.2)));
  draw(board.querySelector(".support"), "circle", support.map(circle(0.25)));
  board.querySelector(".cursor").setAttribute("transform", `translate(${x} ${-y})`);
}

export function drawFit(board, { regions = [], margins = [] }, colors) {
  const outline = (vertices) => vertices.map(([x, y]) => `${x},${-y}`).join(" ");
  const polygon = ([k, vertices]) => ({
    points: outline(vertices),
    fill: k === CONTESTED ? "url(#hatching)" : (colors[k] ?? "none"),
    "fill-opacity": k === CONTESTED ? 1 : 0.17,
  });
  const edge = ([k, score, ends]) => ({ points: outline(ends), stroke: colors[k], class: score > 0 ? "near" : "far" });
  draw(board.querySelector(".regions"), "polygon", regions.map(polygon));
  draw(board.querySelector(".margins"), "polyline", margins.map(edge));
}
