// A small picture of some cells, which fills a square canvas in the color that its styles give it.

import { fullResolutionContext } from "../controls/dom.js";

const FEWEST_CELLS = 4; // across, so that one cell doesn't fill the picture
const GAPS_FROM = 5; // pixels to a cell

/** The box of cells that are given as [x, y] in plain numbers, as [x, y, width, height]. */
export function boxAround(cells) {
  const span = (axis) => {
    const values = cells.map((cell) => cell[axis]);
    const low = Math.min(...values);
    return [low, Math.max(...values) - low + 1];
  };
  const [x, width] = span(0);
  const [y, height] = span(1);
  return [x, y, width, height];
}

/** `size` is in CSS pixels. The canvas has to be on the page. */
export function paintSwatch(canvas, cells, size) {
  const context = fullResolutionContext(canvas, size, size);
  const pixels = canvas.width;
  context.clearRect(0, 0, pixels, pixels);
  if (!cells.length) return;
  const [left, top, width, height] = boxAround(cells);
  const scale = pixels / (Math.max(width, height, FEWEST_CELLS) + 1);
  const side = Math.max(scale > GAPS_FROM ? scale - 1 : scale, 1);
  context.fillStyle = getComputedStyle(canvas).color;
  for (const [x, y] of cells) {
    const fromMiddleX = (x - left - width / 2) * scale;
    const fromMiddleY = (y - top - height / 2) * scale;
    context.fillRect(pixels / 2 + fromMiddleX, pixels / 2 + fromMiddleY, side, side);
  }
}
