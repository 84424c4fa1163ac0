// Between cells and pixels. A camera is { x, y, scale }: its center as BigInts in units of 1/1024
// of a cell, as in camera.py, and the pixels to a cell. Pixels count from the panel's center.

import { clamp, floorDivide } from "../controls/numbers.js";

const UNIT = 1024;
const CLOSEST = 160;
const FEWEST_CELLS = 13; // across a panel that is fitted to a box
const LONG_STEPS_BELOW = -9; // log2 of the scale from which a step of zoom grows with the distance
export const FARTHEST = 2 ** -1000;

function units(pixels, scale) {
  return BigInt(Math.round(clamp((pixels / scale) * UNIT, -Number.MAX_VALUE, Number.MAX_VALUE)));
}

/** Where a cell's left edge is, given `camera.x`, or its top edge, given `camera.y`. */
export function toPixel(cell, center, scale) {
  return (Number(cell * BigInt(UNIT) - center) / UNIT) * scale;
}

export function toCell(pixel, center, scale) {
  return floorDivide(center + units(pixel, scale), BigInt(UNIT));
}

/** Where the middle of a cell is. */
export function toPoint(cell, { x, y, scale }) {
  return { x: toPixel(cell.x, x, scale) + scale / 2, y: toPixel(cell.y, y, scale) + scale / 2 };
}

/** A cell or a camera whose `x` and `y` came as text. */
export function exactPlace(place) {
  return { ...place, x: BigInt(place.x), y: BigInt(place.y) };
}

export function middleOf([x, y, width, height]) {
  return { x: x + width / 2n, y: y + height / 2n };
}

export function centeredOn(cell, scale) {
  const middle = (place) => place * BigInt(UNIT) + BigInt(UNIT / 2);
  return { x: middle(cell.x), y: middle(cell.y), scale };
}

/** The camera that shows a box on a panel of that size, which the box fills up to `share`. */
export function around([x, y, across, down], width, height, share = 1) {
  const filling = share * Math.min(width / Number(across), height / Number(down));
  const scale = clamp(filling, FARTHEST, Math.min(width, height) / FEWEST_CELLS);
  const middle = (start, cells) => (2n * start + cells) * BigInt(UNIT / 2);
  return { x: middle(x, across), y: middle(y, down), scale: scale < 4 ? scale : Math.floor(scale) };
}

/** The box of cells that touch a panel of that size. */
export function cellsIn({ x, y, scale }, width, height) {
  const [left, top] = [toCell(-width / 2, x, scale), toCell(-height / 2, y, scale)];
  return [
    left,
    top,
    toCell(width / 2, x, scale) - left + 1n,
    toCell(height / 2, y, scale) - top + 1n,
  ];
}

/** The box of a grid's cells. Along an axis that has no end, it is as long as `box`. */
export function gridBox(grid, box) {
  const span = (cells, start, length) =>
    cells ? [-BigInt(cells) / 2n, BigInt(cells)] : [start, length];
  const [x, width] = span(grid?.width, box[0], box[2]);
  const [y, height] = span(grid?.height, box[1], box[3]);
  return [x, y, width, height];
}

/** The scale after a step of zoom. Far out, where every power of ten looks alike, steps are long. */
export function scaleAfterZoom(scale, factor) {
  const exponent = Math.max(1, 1 + (LONG_STEPS_BELOW - Math.log2(scale)) / 3);
  // However long the step, it ends before the cells come into sight.
  const farthest = Math.max(2 ** LONG_STEPS_BELOW, scale * factor);
  return clamp(scale * factor ** exponent, FARTHEST, Math.min(farthest, Math.max(CLOSEST, scale)));
}

export function moved(camera, dx, dy) {
  const { x, y, scale } = camera;
  return { x: x + units(dx, scale), y: y + units(dy, scale), scale };
}

/** Zoom, leaving what is at the given pixel in its place. */
export function zoomed(camera, factor, px = 0, py = 0) {
  return moved({ ...moved(camera, px, py), scale: camera.scale * factor }, -px, -py);
}

/** How many of its own pixels a camera has to move to get to another. */
export function offset(camera, other) {
  return ["x", "y"].map((axis) => (Number(other[axis] - camera[axis]) / UNIT) * camera.scale);
}

/** Go a share of the way to the target, and all of it once nobody could see the difference. */
export function eased(camera, target, share) {
  const [dx, dy] = offset(camera, target);
  const ratio = target.scale / camera.scale;
  if (Math.hypot(dx, dy) < 0.5 && Math.abs(ratio - 1) < 0.002) return target;
  const next = moved(camera, dx * share, dy * share);
  if (next.x === camera.x && next.y === camera.y && Math.abs(ratio - 1) < 0.002) return target;
  // The width of the view changes evenly, so that each of its edges goes straight to its place.
  return { ...next, scale: camera.scale / (1 + (1 / ratio - 1) * share) };
}
