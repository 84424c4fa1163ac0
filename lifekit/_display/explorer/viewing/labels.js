// Words on a panel: the names of objects, and marks at the edge for spaceships that have left it.

import { clamp, grouped } from "../controls/numbers.js";
import { cellsIn, middleOf } from "./camera.js";

const ARROW = "M8 0L-6 -6L-3 0L-6 6z";
const GRAIN = 4; // pixels to a square of the map of what is taken
const GROUP = 6; // ems within which ships share a mark
const ARROW_ROOM = 1.4; // ems on a side
const NUDGES = 12; // places that an arrow tries along the edge, on either side of its own
const RINGS = 5; // of places to try around an object
const FAR_LABELS = 16; // at most, since more lines would be a tangle
const AVOIDED_CELLS = 5000; // past which a mark's words may cover some
const DIRECTIONS = [3, 9, 0, 6, 2, 4, 8, 10, 1, 5, 7, 11].map((hour) => (hour * Math.PI) / 6);

/** Writes texts so that none covers another, or a place that was reserved. */
class LabelLayout {
  constructor(painter) {
    const { context, theme, width, height } = painter;
    this.painter = painter;
    this.size = theme.fontSize * 0.92 * devicePixelRatio;
    this.columns = Math.ceil(width / GRAIN) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / GRAIN) + 1));
    context.font = `500 ${this.size}px ${theme.fontFamily}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineJoin = "round";
  }

  /** The squares of the map under a rectangle, row by row, as [first, end]. */
  *#rows([x, y, width, height]) {
    const square = (pixel, most) => Math.floor(clamp(pixel, 0, most) / GRAIN);
    const [left, right] = [x, x + width].map((pixel) => square(pixel, this.painter.width));
    const [top, bottom] = [y, y + height].map((pixel) => square(pixel, this.painter.height));
    for (let row = top; row <= bottom; row++) {
      yield [row * this.columns + left, row * this.columns + right + 1];
    }
  }

  reserve(rectangle) {
    for (const [first, end] of this.#rows(rectangle)) this.taken.fill(1, first, end);
  }

  isFree(rectangle) {
    const [x, y, width, height] = rectangle;
    if (x < 0 || y < 0 || x + width > this.painter.width || y + height > this.painter.height) {
      return false;
    }
    for (const [first, end] of this.#rows(rectangle)) {
      if (this.taken.subarray(first, end).includes(1)) return false;
    }
    return true;
  }

  /** Write near a rectangle, with a line to it. Return whether there was room. */
  label(text, [x, y, width, height], color, rings = RINGS) {
    const { context, theme, line } = this.painter;
    const [across, down] = [context.measureText(text).width + 2 * line, this.size];
    for (let ring = 0; ring < rings; ring++) {
      for (const angle of DIRECTIONS) {
        // A unit square's outline, so that a label clears the corners too.
        const longer = Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle)));
        const [dx, dy] = [Math.cos(angle) / longer, Math.sin(angle) / longer];
        const from = [x + (width * (1 + dx)) / 2, y + (height * (1 + dy)) / 2];
        const gap = GRAIN + 1 + ring * 1.3 * down;
        const to = [from[0] + dx * gap, from[1] + dy * gap];
        const middle = [to[0] + (dx * across) / 2, to[1] + (dy * down) / 2];
        const place = [middle[0] - across / 2, middle[1] - down / 2, across, down];
        if (!this.isFree(place)) continue;
        this.reserve(place);
        context.strokeStyle = theme.muted;
        context.lineWidth = line;
        context.stroke(new Path2D(`M${from}L${to}`));
        context.strokeStyle = theme.paper;
        context.lineWidth = 3 * line;
        context.strokeText(text, ...middle);
        context.fillStyle = color;
        context.fillText(text, ...middle);
        return true;
      }
    }
    return false;
  }
}

/** Where a ray from the center toward (dx, dy) leaves a rectangle of these half sizes. */
export function atEdge(dx, dy, halfWidth, halfHeight) {
  const angle = Math.atan2(dy, dx);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const length = Math.min(halfWidth / Math.abs(cos), halfHeight / Math.abs(sin));
  return { x: length * cos, y: length * sin, angle };
}

/** Where a ship that is out of view left the panel, or else the edge that is toward it. */
function exit(painter, ship, [dx, dy]) {
  const [halfWidth, halfHeight] = [painter.width / 2, painter.height / 2];
  const fromCenter = (x, y) => [painter.x(x) - halfWidth, painter.y(y) - halfHeight];
  // In floats, a ship that is far out has lost its lane. So it is first brought back exactly, to
  // where it passed the center.
  const [centerX, centerY] = cellsIn(painter.camera, 0, 0);
  const [across, down] = [BigInt(dx), BigInt(dy)];
  const steps =
    ((ship.x - centerX) * across + (ship.y - centerY) * down) / BigInt(dx * dx + dy * dy);
  const [x, y] = fromCenter(ship.x - steps * across, ship.y - steps * down);
  const until = (at, speed, half) => (speed ? (Math.sign(speed) * half - at) / speed : Infinity);
  const later = Math.min(until(x, dx, halfWidth), until(y, dy, halfHeight));
  const left = { x: x + later * dx, y: y + later * dy, angle: Math.atan2(dy, dx) };
  const crossed =
    steps > 0n && Math.abs(left.x) <= halfWidth + 1 && Math.abs(left.y) <= halfHeight + 1;
  return crossed ? left : atEdge(...fromCenter(ship.x, ship.y), halfWidth, halfHeight);
}

/** Group a fleet's ships that are out of view by where they left it. */
function groupsOutOfView({ painter, size }, { heading, count, counted, boxes }) {
  const halfWidth = painter.width / 2;
  const halfHeight = painter.height / 2;
  const groups = [];
  for (const ship of boxes.map(middleOf)) {
    const at = [painter.x(ship.x) - halfWidth, painter.y(ship.y) - halfHeight];
    if (Math.abs(at[0]) <= halfWidth && Math.abs(at[1]) <= halfHeight) continue;
    const edge = exit(painter, ship, heading);
    const x = halfWidth + edge.x;
    const y = halfHeight + edge.y;
    const group = groups.find((each) => Math.hypot(each.x - x, each.y - y) < GROUP * size);
    if (group) group.ships += 1;
    else groups.push({ x, y, angle: edge.angle, ships: 1 });
  }
  // Those that were too many to place are beyond the last.
  if (groups.length) groups.at(-1).ships += counted ? count - boxes.length : Infinity;
  return groups;
}

/** Return a free square for an arrow, as near to a point on the edge as the other arrows allow. */
function placeForArrow(layout, group, legend) {
  const { painter, size } = layout;
  const side = ARROW_ROOM * size;
  const squareAt = (wantedX, wantedY) => {
    const x = clamp(wantedX, size, painter.width - size);
    const overLegend = legend && x > legend[0] - side;
    const floor = overLegend ? Math.min(legend[1], painter.height) : painter.height;
    const y = clamp(wantedY, 2.2 * size, floor - 1.2 * size);
    return [x - side / 2, y - side / 2, side, side];
  };
  const fromSide = Math.min(group.x, painter.width - group.x);
  const fromTopOrBottom = Math.min(group.y, painter.height - group.y);
  for (let nudge = 0; nudge <= NUDGES; nudge++) {
    for (const away of [nudge * side, -nudge * side]) {
      const square =
        fromSide < fromTopOrBottom
          ? squareAt(group.x, group.y + away)
          : squareAt(group.x + away, group.y);
      if (layout.isFree(square)) return square;
    }
  }
  return null;
}

function drawArrow({ painter, size }, [x, y, width, height], angle) {
  const { context, theme } = painter;
  context.save();
  context.translate(x + width / 2, y + height / 2);
  context.rotate(angle);
  context.scale(size / 12, size / 12);
  context.fillStyle = theme.series[0];
  context.strokeStyle = theme.paper;
  context.lineWidth = 4;
  context.stroke(new Path2D(ARROW));
  context.fill(new Path2D(ARROW));
  context.restore();
}

/** Draw an arrow for each group of a fleet's ships that are out of view, and return their words. */
function markFleet(layout, fleet, legend) {
  const words = [];
  for (const group of groupsOutOfView(layout, fleet)) {
    const square = placeForArrow(layout, group, legend);
    if (!square) continue;
    drawArrow(layout, square, group.angle);
    layout.reserve(square);
    const times = group.ships === Infinity ? "many" : grouped(group.ships);
    words.push([group.ships > 1 ? `${fleet.name} × ${times}` : fleet.name, square]);
  }
  return words;
}

/**
 * Mark a panel's fleets and name the `objects`, clear of the rectangle of the `legend`.
 * Return what was `written`, and whether some names were left out as too `crowded`.
 */
export function annotate(painter, panel, objects, legend) {
  const { fleets } = panel;
  if (!fleets.length && !objects.length) return { written: [], crowded: false };
  const { theme } = painter;
  const layout = new LabelLayout(painter);
  layout.reserve([0, 0, painter.width, layout.size]);
  if (legend) layout.reserve(legend);
  const marks = fleets.flatMap((fleet) => markFleet(layout, fleet, legend));
  const names = objects
    .map(({ name, box }) => [name, painter.rectangle(box)])
    .filter(([, [x, y, width, height]]) => {
      return x + width >= 0 && y + height >= 0 && x <= painter.width && y <= painter.height;
    });
  for (const [, rectangle] of names) layout.reserve(rectangle);
  if (names.length || panel.population < AVOIDED_CELLS) {
    painter.eachLive(panel, (size, x, y) => layout.reserve([x, y, size, size]));
  }
  const written = marks.filter((mark) => layout.label(...mark, theme.series[0]));
  // The rarest go first, and those that fit right beside their objects before those that don't.
  const counts = new Map();
  for (const [text] of names) counts.set(text, (counts.get(text) ?? 0) + 1);
  let left = names.sort(([a], [b]) => counts.get(a) - counts.get(b));
  const write = (rings) => {
    const unplaced = [];
    for (const name of left) {
      if (layout.label(...name, theme.text, rings)) written.push(name);
      else unplaced.push(name);
    }
    left = unplaced;
  };
  write(1);
  if (left.length <= FAR_LABELS) write(RINGS);
  return { written: written.map(([text]) => text), crowded: left.length > 0 };
}
