// Population and the longer side of the bounding box, over the slider's range.
//
// It is drawn only as far as the run has been seen, so that a class can bet on what comes next.

import { element, fullResolutionContext, named, setText } from "../controls/dom.js";
import { brief, briefCounter, clamp } from "../controls/numbers.js";

const POPULATION = 1; // the columns of a curve, after the slider's step
const SIDE = 2;
const COLUMNS = 3;
const WIDEST_GAP = 1 / 20; // of the range
const AHEAD = 0.4; // the opacity of what lies past the generation on screen

export class Curve {
  #player;
  #common;
  #width = 0;
  #height = 0;
  #peaks = [];
  #lines = element("canvas");
  #plotted = null;
  #seen = 0; // the farthest position since the run was last at its start

  constructor(player, common) {
    this.#player = player;
    this.#common = common;
    const tip = "Population (solid) and the longer side of the box (dashed). Click to go there.";
    this.canvas = element("canvas", "", {
      role: "figure",
      ...named("Population and box size", tip),
    });
    const population = element("span", "", "Population");
    const size = element("span", "lk-size", "Box");
    this.key = element("div", "lk-readout lk-key", population, size);
    this.range = element("span", "lk-range");
    const heading = element("div", "lk-curve-heading", this.key, this.range);
    this.area = element("div", "lk-curve-area", element("div", "lk-curve", this.canvas));
    this.node = element("div", "", heading, this.area);
    const seek = (event) => {
      if (!this.canvas.hasPointerCapture(event.pointerId)) return;
      const { left, width } = this.canvas.getBoundingClientRect();
      // The share is in millionths, since BigInts have no fractions.
      const share = BigInt(Math.round(clamp((event.clientX - left) / width, 0, 1) * 1e6));
      player.seek({
        sliderStep: String((share * BigInt(player.shared.lastStep) + 500_000n) / 1_000_000n),
      });
    };
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) this.canvas.setPointerCapture(event.pointerId);
      seek(event);
    });
    this.canvas.addEventListener("pointermove", seek);
  }

  describe(shared) {
    for (const column of [POPULATION, SIDE]) {
      this.#peaks[column] = Math.max(...shared.panels.map(({ curve }) => highest(curve, column)));
    }
    this.paint();
  }

  resize(width, height) {
    this.#width = width;
    this.#height = height;
    this.#plotted = null;
    this.paint();
  }

  paint() {
    const { shared, frame } = this.#player;
    if (!this.#width || !frame) return;
    this.#seen = frame.position ? Math.max(this.#seen, frame.position) : 0;
    this.#showRange(shared);
    const { theme } = this.#common;
    const context = fullResolutionContext(this.canvas, this.#width, this.#height);
    const { width, height } = context.canvas;
    const weight = (theme.fontSize / 13) * devicePixelRatio;
    // The lines change seldom and the cursor all the time, so they are drawn once and copied.
    if (this.#plotted?.shared !== shared || this.#plotted.theme !== theme) {
      this.#plot(shared, theme, weight);
      this.#plotted = { shared, theme };
    }
    const pixelOf = (position) => Math.round(clamp(position / shared.lastPosition, 0, 1) * width);
    const cursor = pixelOf(frame.position);
    context.clearRect(0, 0, width, height);
    for (const [end, opacity] of [
      [pixelOf(this.#seen), AHEAD],
      [cursor, 1],
    ]) {
      context.globalAlpha = opacity;
      context.clearRect(0, 0, end, height);
      if (end) context.drawImage(this.#lines, 0, 0, end, height, 0, 0, end, height);
    }
    context.fillStyle = theme.live;
    context.fillRect(Math.min(cursor, width - weight), 0, weight, height);
  }

  #showRange(shared) {
    const highestKnown = brief(this.#peaks[POPULATION], 9);
    const peak = shared.sampled ? `about ${highestKnown.replace("≈", "")}` : highestKnown;
    const range = `generations ${briefCounter(shared.first, 10)} to ${briefCounter(shared.last, 10)}`;
    const whole = shared.curveComplete && this.#seen >= shared.lastPosition;
    setText(this.range, whole ? `peak ${peak} · ${range}` : range);
  }

  #plot(shared, theme, weight) {
    const context = fullResolutionContext(this.#lines, this.#width, this.#height);
    const { width, height } = this.#lines;
    const top = 4 * weight;
    const bottom = height - 2 * weight;
    const x = (step) => (step / shared.lastPosition) * width;
    const trace = (stretches, column, filled) => {
      // Each line has its own scale. The box's stays lower, or two level lines would coincide.
      const rise = (bottom - top) * (column === SIDE ? 0.75 : 1);
      const y = (point) => bottom - (point[column] / (this.#peaks[column] || 1)) * rise;
      for (const points of stretches) {
        context.beginPath();
        for (const point of [points[0], ...points]) context.lineTo(x(point[0]), y(point));
        context.stroke();
        if (!filled) continue;
        context.lineTo(x(points.at(-1)[0]), bottom);
        context.lineTo(x(points[0][0]), bottom);
        context.globalAlpha = 0.12;
        context.fill();
        context.globalAlpha = 1;
      }
    };
    const alone = shared.panels.length === 1;
    context.clearRect(0, 0, width, height);
    context.lineJoin = "round";
    for (const [number, { curve }] of shared.panels.entries()) {
      const known = stretchesOf(curve, shared.lastPosition);
      context.strokeStyle = alone ? theme.box : theme.series[number];
      context.lineWidth = weight * (alone ? 1.4 : 1);
      context.setLineDash([4 * weight, 3 * weight]);
      trace(known, SIDE);
      context.strokeStyle = context.fillStyle = theme.series[number];
      context.lineWidth = weight * 1.5;
      context.setLineDash([]);
      trace(known, POPULATION, alone);
    }
  }
}

function highest(curve, column) {
  let top = 0;
  for (let i = column; i < curve.length; i += COLUMNS) top = Math.max(top, curve[i]);
  return top;
}

/** Split a curve where it hasn't been computed, so that no line is made up. */
function stretchesOf(curve, lastPosition) {
  const stretches = [];
  for (let i = 0; i < curve.length; i += COLUMNS) {
    const gap = curve[i] - curve[i - COLUMNS];
    if (!i || gap > Math.max(1, lastPosition * WIDEST_GAP)) stretches.push([]);
    stretches.at(-1).push(curve.subarray(i, i + COLUMNS));
  }
  return stretches;
}
