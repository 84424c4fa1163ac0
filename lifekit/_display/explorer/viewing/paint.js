// Drawing one panel. All lengths here are pixels of the screen, from the canvas's top-left corner.

import { brief, clamp, floorDivide } from "../controls/numbers.js";
import { cellsIn, gridBox, toCell, toPixel } from "./camera.js";
import { channels, FULL, kindOf, paletteOf, showsLife } from "./colors.js";
import { ALIVE, ALIVE_NEXT, NEIGHBORS } from "./frames.js";

// The sizes of a cell, in CSS pixels, from which more is drawn.
const LINES_FROM = 5;
const ROUNDED_FROM = 12;
export const COUNTS_FROM = 11;

const RULER_SPACING = 50; // CSS pixels between numbered lines, at least
const OVERHANG = 20; // pixels past the canvas at which a rectangle is cut, so that no edge shows
const SPARSE = 3000; // live squares, below which each is drawn big enough to see from the back row

class Painter {
  constructor(context, camera, theme) {
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    this.width = context.canvas.width;
    this.height = context.canvas.height;
    this.scale = camera.scale * devicePixelRatio;
    this.line = Math.max(1, Math.floor(devicePixelRatio));
    this.gap = camera.scale >= LINES_FROM ? this.line : 0;
  }

  x(cell) {
    return toPixel(cell, this.camera.x, this.scale) + this.width / 2;
  }

  y(cell) {
    return toPixel(cell, this.camera.y, this.scale) + this.height / 2;
  }

  /** A box of cells as [x, y, width, height], cut off a little outside the canvas. */
  rectangle([x, y, width, height]) {
    const cut = (pixel, length) => Math.round(clamp(pixel, -OVERHANG, length + OVERHANG));
    const left = cut(this.x(x), this.width);
    const top = cut(this.y(y), this.height);
    const right = cut(this.x(x + width), this.width);
    const bottom = cut(this.y(y + height), this.height);
    return [left, top, right - left, bottom - top];
  }

  /** Call `visit(cell, pixel)` for each multiple of `step` cells in view along an axis. */
  eachLine(axis, step, visit) {
    const length = axis === "x" ? this.width : this.height;
    const first = floorDivide(toCell(-length / 2, this.camera[axis], this.scale), step) * step;
    for (let cell = first; this[axis](cell) < length; cell += step) {
      visit(cell, Math.round(this[axis](cell)));
    }
  }

  get rulerStep() {
    const cells = Math.max(10, RULER_SPACING / this.camera.scale);
    const power = Math.floor(Math.log10(cells));
    const factor = [1, 2, 5].find((each) => each * 10 ** power >= cells) ?? 10;
    return BigInt(factor) * 10n ** BigInt(power);
  }

  grid() {
    const { context, theme } = this;
    const lines = (step, color) => {
      context.fillStyle = color;
      this.eachLine("x", step, (_, x) => context.fillRect(x, 0, this.line, this.height));
      this.eachLine("y", step, (_, y) => context.fillRect(0, y, this.width, this.line));
    };
    context.fillStyle = theme.paper;
    context.fillRect(0, 0, this.width, this.height);
    // The lines between cells fade as they crowd together.
    context.globalAlpha = Math.min(this.camera.scale / ROUNDED_FROM, 1);
    if (this.gap) lines(1n, theme.grid);
    context.globalAlpha = 1;
    lines(this.rulerStep, this.gap ? theme.tens : theme.grid);
  }

  rulers() {
    const { context, theme } = this;
    const size = theme.fontSize * 0.8 * devicePixelRatio;
    const pad = size / 3;
    context.font = `${size}px ${theme.fontFamily}`;
    context.fillStyle = theme.muted;
    context.textAlign = "left";
    context.textBaseline = "top";
    let free = 3 * size;
    this.eachLine("x", this.rulerStep, (cell, x) => {
      const text = rulerText(cell);
      const end = x + 2 * pad + context.measureText(text).width;
      if (x < free || end > this.width) return;
      context.fillText(text, x + pad, pad);
      free = end;
    });
    this.eachLine("y", this.rulerStep, (cell, y) => {
      if (y > size && y < this.height - 1.5 * size) context.fillText(rulerText(cell), pad, y + pad);
    });
  }

  /** Add one cell to the current path, `inset` pixels smaller on each side. */
  addCell(x, y, inset = 0) {
    const left = Math.round(x) + this.gap + inset;
    const top = Math.round(y) + this.gap + inset;
    const width = Math.max(Math.round(x + this.scale) - inset - left, 1);
    const height = Math.max(Math.round(y + this.scale) - inset - top, 1);
    if (this.camera.scale < ROUNDED_FROM) this.context.rect(left, top, width, height);
    else this.context.roundRect(left, top, width, height, this.scale / 9);
  }

  /** Call `visit(byte, x, y)` for each square in view that isn't 0, until it returns `true`. */
  eachSquare(image, visit) {
    const size = this.scale * 2 ** image.zoom;
    const [left, top] = [this.x(image.x), this.y(image.y)];
    const within = (start, length, count) => [
      clamp(Math.floor(-start / size), 0, count),
      clamp(Math.ceil((length - start) / size), 0, count),
    ];
    const [firstColumn, lastColumn] = within(left, this.width, image.columns);
    const [firstRow, lastRow] = within(top, this.height, image.rows);
    for (let row = firstRow; row < lastRow; row++) {
      for (let column = firstColumn; column < lastColumn; column++) {
        const byte = image.data[row * image.columns + column];
        if (byte && visit(byte, left + column * size, top + row * size) === true) return true;
      }
    }
    return false;
  }

  /** As `eachSquare`, for a panel's live cells, with the side of a square in place of the byte. */
  eachLive({ image, detailed, color }, visit) {
    if (!image) return false;
    const size = this.scale * 2 ** image.zoom;
    const isAlive = (byte) => (detailed ? byte >= ALIVE : showsLife(byte, color));
    return this.eachSquare(image, (byte, x, y) => isAlive(byte) && visit(size, x, y));
  }

  fillCells(image, color, chosen) {
    const { context } = this;
    context.fillStyle = color;
    this.eachSquare(image, (byte, x, y) => {
      if (!chosen(byte)) return;
      context.beginPath();
      this.addCell(x, y);
      context.fill();
    });
  }

  cells(panel, why, palette) {
    const { image, colors } = panel;
    if (!panel.detailed) {
      if (image) this.shades(image, palette);
    } else if (why && image) {
      this.reasons(image, panel.knowsNext);
    } else if (colors) {
      for (const [kind, ink] of palette.inks.entries()) {
        this.fillCells(colors, ink, (byte) => kindOf(byte) === kind);
      }
    } else if (image) {
      this.fillCells(image, palette.inks[0], (byte) => byte & ALIVE);
    }
  }

  /** Draw the view of the Why button: who dies, who is born, and the counts. */
  reasons(image, knowsNext) {
    const fate = (byte) => byte & (ALIVE | ALIVE_NEXT);
    const dying = (byte) => knowsNext && fate(byte) === ALIVE;
    this.fillCells(image, this.theme.live, (byte) => byte & ALIVE && !dying(byte));
    this.fillCells(image, this.theme.dying, dying);
    if (knowsNext) this.births(image, (byte) => fate(byte) === ALIVE_NEXT);
    if (this.camera.scale >= COUNTS_FROM) this.counts(image);
  }

  /** Cells about to be born are hollow, so that they differ from the rest in more than color. */
  births(image, chosen) {
    const { context } = this;
    context.lineWidth = Math.max(this.line, Math.round(this.scale / 11));
    context.strokeStyle = context.fillStyle = this.theme.born;
    context.beginPath();
    this.eachSquare(image, (byte, x, y) => {
      if (chosen(byte)) this.addCell(x, y, context.lineWidth / 2);
    });
    context.stroke();
    context.globalAlpha = 0.16;
    context.fill();
    context.globalAlpha = 1;
  }

  counts(image) {
    const { context, theme } = this;
    const middle = (this.scale + this.gap) / 2;
    context.font = `600 ${Math.max(this.scale * 0.56, 9 * devicePixelRatio)}px ${theme.fontFamily}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    this.eachSquare(image, (byte, x, y) => {
      const onPaper = byte & ALIVE_NEXT ? theme.live : theme.muted;
      context.fillStyle = byte & ALIVE ? theme.paper : onPaper;
      context.fillText(byte & NEIGHBORS, x + middle, y + middle + this.scale * 0.04);
    });
  }

  shades(image, { inks, pixels }) {
    const { context } = this;
    const { columns, rows } = image;
    const size = this.scale * 2 ** image.zoom;
    const kinds = inks.map((_, kind) => kind).reverse();
    // Sparse squares are drawn as dots, big enough to see. A trail's two kinds are judged apart.
    const few = kinds.filter((kind) => isSparse(image, inks.length > 2 ? kinds : [kind]));
    if (few.length < kinds.length) {
      context.imageSmoothingEnabled = size < 1;
      const place = [this.x(image.x), this.y(image.y), columns * size, rows * size];
      context.drawImage(tinted(image, pixels), ...place);
    }
    const dot = Math.max(Math.round(2 * devicePixelRatio), Math.round(size));
    const least = size > 2 ? dot - 1 : dot;
    const side = (from) => Math.max(least, Math.round(from + size) - Math.round(from));
    for (const kind of few) {
      context.fillStyle = inks[kind];
      this.eachSquare(image, (byte, x, y) => {
        if (kindOf(byte) !== kind) return;
        context.globalAlpha = (FULL + (byte & FULL)) / (2 * FULL);
        context.fillRect(Math.round(x), Math.round(y), side(x), side(y));
      });
    }
    context.globalAlpha = 1;
  }

  /** Cells that aren't in the frame yet: a stroke, or a stamp under the pointer. */
  sketch(cells, color) {
    const { context } = this;
    context.fillStyle = color;
    context.beginPath();
    for (const { x, y } of cells) this.addCell(this.x(x), this.y(y));
    context.fill();
  }

  /** Draw the selected cells, (dx, dy) cells from their place. */
  selected({ selected, detailed }, color, dx = 0n, dy = 0n) {
    if (!selected) return;
    const image = { ...selected, x: selected.x + dx, y: selected.y + dy };
    if (detailed) this.fillCells(image, color, Boolean);
    else this.shades(image, paletteOf([channels(color)]));
  }

  /** Make the selected cells pale, as they are about to leave. */
  fadeSelected(panel) {
    this.selected(panel, `${this.theme.paper}c0`);
  }

  outline(box, color, { weight = 1, dash = 0, margin = 0, fill = null } = {}) {
    const { context } = this;
    const [x, y, width, height] = this.rectangle(box);
    if (fill) {
      context.fillStyle = fill;
      context.fillRect(x, y, width, height);
    }
    const out = (margin + (weight - 1) / 2) * this.line;
    context.strokeStyle = color;
    context.lineWidth = weight * this.line;
    context.setLineDash(dash ? [dash * this.line, dash * 0.75 * this.line] : []);
    const half = this.line / 2;
    context.strokeRect(x + half - out, y + half - out, width + 2 * out, height + 2 * out);
    context.setLineDash([]);
  }

  /** Gray out the part of `outer` that isn't in `inner`. */
  shadeBetween(outer, inner) {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(...outer);
    context.clip();
    context.rect(...inner);
    context.fillStyle = this.theme.outside;
    context.fill("evenodd");
    context.restore();
  }

  edge(grid) {
    // An axis without an end has its edges far out of sight.
    const box = gridBox(grid, cellsIn(this.camera, 2 * this.width, 2 * this.height));
    this.shadeBetween([0, 0, this.width, this.height], this.rectangle(box));
    this.outline(box, this.theme.edge, { weight: 2, dash: grid.torus ? 7 : 0 });
  }
}

/** A line's coordinate. A long one is given by its last digits, unless it is round. */
function rulerText(cell) {
  const digits = String(cell < 0n ? -cell : cell);
  const round = digits.length <= 7 || /^\d{1,3}0*$/.test(digits);
  if (round) return brief(cell, 7).replace("-", "−");
  return digits.endsWith("0000") ? "" : `…${digits.slice(-4)}`;
}

function isSparse({ data }, kinds) {
  let live = 0;
  for (let i = 0; i < data.length && live < SPARSE; i++) {
    if (data[i] && kinds.includes(kindOf(data[i]))) live += 1;
  }
  return live < SPARSE;
}

let scratch = null;
let words = new Uint32Array(); // kept, since an image changes its size every few frames

/** An image in its colors, as a canvas. */
function tinted({ columns, rows, data }, pixels) {
  scratch ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const { canvas } = scratch;
  if (canvas.width !== columns) canvas.width = columns;
  if (canvas.height !== rows) canvas.height = rows;
  if (words.length < data.length) words = new Uint32Array(2 * data.length);
  lookUp(data, pixels, words);
  const channels = new Uint8ClampedArray(words.buffer, 0, 4 * data.length);
  scratch.putImageData(new ImageData(channels, columns, rows), 0, 0);
  return canvas;
}

function lookUp(bytes, table, results) {
  for (let i = 0; i < bytes.length; i++) results[i] = table[bytes[i]];
}

/** Draw the grid and the cells, and return the painter for what goes on top. */
export function paint(context, { camera, theme, palette, panel, grid, why, strokes }) {
  const painter = new Painter(context, camera, theme);
  painter.grid();
  // While a frame for the new view is on its way, don't pass off what isn't known as empty.
  if (panel.box) {
    painter.shadeBetween(painter.rectangle(panel.box), painter.rectangle(panel.covered));
  }
  if (grid) painter.edge(grid);
  // Beside the counts, more numbers would only confuse.
  if (!why || camera.scale < COUNTS_FROM) painter.rulers();
  if (panel.box) painter.outline(panel.box, theme.box, { dash: 4, margin: painter.gap ? 0 : 2 });
  painter.cells(panel, why, palette);
  for (const { cells, alive } of strokes) {
    painter.sketch(cells.values(), alive ? palette.inks[0] : theme.paper);
  }
  return painter;
}
