// One panel: its canvas, its caption and its camera.
//
// A board has two cameras. `#target` is where it should look: the source aims it with each frame,
// unless the user has moved it by hand. `#camera` is what is painted, and glides toward the target.

import { element, fullResolutionContext, setText } from "../controls/dom.js";
import { brief, briefCounter, clamp, grouped } from "../controls/numbers.js";
import { ANCHOR_BELOW, ZoomAnchor } from "./anchor.js";
import { Annotations } from "./annotations.js";
import {
  around,
  centeredOn,
  eased,
  moved,
  offset,
  scaleAfterZoom,
  toCell,
  toPixel,
  toPoint,
  zoomed,
} from "./camera.js";
import { paint } from "./paint.js";

const GLIDE_MS = { follow: 350, other: 90 }; // ms in which a camera goes most of its way
const FOLLOW_LAG = 1 / 8; // of the panel, at most
const BIG_RESIZE = 100; // pixels, past which a fitted camera is fitted anew
const FAR_ZOOM = 2 ** 5; // A camera doesn't glide through a bigger change of scale, but jumps.
const ORIGIN_SHARE = 0.6; // of the panel, that the pattern's first box fills
const CURSOR_SCALE = 8; // pixels to a cell, at least, under the cursor

export class Board {
  mode; // "fit", "action", "follow", "box" or "manual"
  panel = null; // this board's part of the frame on screen
  run = null; // and its part of the shared state
  strokes = []; // of the pencil, that no frame includes yet
  overlays = []; // each `(painter, pointed)` draws last, and returns whether it marked the pointer
  cursor = null; // the cell that the keyboard is at
  width = 0;
  height = 0;

  #common;
  #camera = null;
  #target = null;
  #generation = null;
  #refit; // whether the next request asks for a camera that is fitted from scratch
  #jump = true; // whether the next camera is taken at once
  #anchor = null;
  #pointer = null;
  #animation = 0;
  #painted = 0; // when the glide last moved on

  /**
   * With `keepCamera`, the first frame's camera is one that the user chose, before a reload.
   * `common` has what all boards have in common: see view.js.
   */
  constructor(number, mode, keepCamera, common) {
    this.number = number;
    this.mode = mode;
    this.#common = common;
    this.#refit = !(keepCamera && (mode === "manual" || mode === "follow"));
    this.canvas = element("canvas", "lk-canvas", { role: "img" });
    this.label = element("span", "lk-label");
    this.rule = element("span", "lk-rule");
    this.caption = element("div", "lk-caption", this.label, this.rule);
    this.population = element("b");
    this.size = element("b");
    this.readout = element(
      "div",
      "lk-readout",
      element("span", "lk-population", "Population ", this.population),
      element("span", "lk-size", "Box ", this.size),
    );
    this.annotations = new Annotations(common, (cell) =>
      this.#moveByHand(centeredOn(cell, this.scale)),
    );
    this.stage = element("div", "lk-stage", this.canvas, ...this.annotations.nodes);
    this.node = element("div", "lk-board", this.stage);
    this.node.style.setProperty("--lk-series", `var(--lk-series-${number})`);
  }

  get scale() {
    return this.#target.scale;
  }

  /** Whether the frame on screen was made for this size and mode. */
  get framed() {
    const { size, mode } = this.panel;
    return size[0] === this.width && size[1] === this.height && mode === this.mode;
  }

  /** What the source needs to know, given the panel that the next frames follow. */
  viewport(after, forFrames) {
    let camera = this.#target;
    if (after !== this.panel && after.mode === this.mode && this.mode !== "manual") {
      camera = this.#cameraOf(after);
    }
    if (this.#refit && forFrames && this.width) {
      camera = null;
      this.#refit = false;
    }
    const text = (place) => place && { ...place, x: String(place.x), y: String(place.y) };
    return {
      mode: this.mode,
      width: this.width || this.panel.size[0],
      height: this.height || this.panel.size[1],
      camera: text(camera),
      near: text(this.#anchor?.near ?? (this.annotations.noCellsInView ? this.center : null)),
      pointer: text(this.annotations.cellToName),
    };
  }

  describe(run) {
    const { using } = this.#common;
    this.run = run;
    setText(this.label, run.label);
    const named = run.ruleName && !this.#common.sideBySide;
    const rule = named ? `${run.ruleName} · ${run.rule}` : run.rule;
    setText(this.rule, using ? `using ${using}` : rule);
    this.label.title = run.label;
    this.rule.title = this.rule.textContent;
  }

  show(panel, generation) {
    const advanced = generation !== this.#generation;
    this.panel = panel;
    this.#generation = generation;
    const free = this.mode !== "manual" && !this.strokes.length;
    if (!this.#target || (free && panel.mode === this.mode)) {
      this.#aim(this.#cameraOf(panel), advanced);
      if (panel.size[0] === this.width) this.#jump = false;
    }
    if (this.#anchor?.attach(panel.nearest, this.width, this.height)) {
      this.#moveByHand(this.#anchor.camera(this.scale), { anchor: this.#anchor });
    }
    // A picture in a saved page can be enlarged only so far.
    if (this.scale > (panel.closest || Infinity)) {
      this.#camera = this.#target = { ...this.#target, scale: panel.closest };
    }
    this.paint();
    const text = `Generation ${generation}, population ${panel.population}`;
    const name = this.#common.sideBySide ? `${this.run.label}: ` : "";
    this.canvas.setAttribute("aria-label", name + text);
  }

  /** Bring the numbers up to date. */
  update() {
    const { panel } = this;
    const [, , width, height] = panel.box ?? [0, 0, 0, 0];
    setText(this.population, briefCounter(panel.population));
    setText(this.size, `${brief(width, 7)} × ${brief(height, 7)}`);
    this.readout.title = `${grouped(panel.population)} live cells, in a box of ${grouped(width)} × ${grouped(height)}`;
  }

  resize(width, height) {
    if (!width || !height || (width === this.width && height === this.height)) return;
    const big =
      Math.abs(width - this.width) > BIG_RESIZE || Math.abs(height - this.height) > BIG_RESIZE;
    this.width = width;
    this.height = height;
    if (big && this.mode !== "manual" && this.mode !== "follow") {
      this.#refit = this.#jump = true;
      this.#camera = this.#target = this.#cameraOf(this.panel);
    }
    this.paint();
    this.#common.changed();
  }

  // Moving

  setMode(mode) {
    this.mode = mode;
    this.#refit = mode === "fit" || mode === "action";
    this.#anchor = null;
  }

  pan(dx, dy) {
    this.#moveByHand(moved(this.#camera, -dx, -dy));
  }

  zoomAt(factor, { x, y }) {
    this.#zoom(this.#camera, factor, { x: x - this.width / 2, y: y - this.height / 2 }, false);
  }

  /** Zoom around the center, which needn't end following. */
  zoom(factor) {
    if (this.mode !== "follow") return this.#zoom(this.#target, factor, { x: 0, y: 0 }, true);
    this.#target = { ...this.#target, scale: this.#zoomedScale(this.scale, factor) };
    this.repaint();
    this.#common.changed();
  }

  /** Show the box that the pattern began in. */
  goToOrigin() {
    const box = this.panel.origin ?? [0n, 0n, 1n, 1n];
    this.#moveByHand(around(box, this.width, this.height, ORIGIN_SHARE), { glide: true });
  }

  /** Take a camera that was moved by hand, on this board or on one that shares it. */
  take(camera, glide) {
    this.setMode("manual");
    if (glide) this.#aim(camera, false);
    else this.#camera = this.#target = camera;
    this.repaint();
  }

  /** Stop a camera that is gliding, so that it stays under the pen. */
  hold() {
    this.#target = this.#camera;
  }

  #zoomedScale(scale, factor) {
    return Math.min(scaleAfterZoom(scale, factor), this.panel.closest || Infinity);
  }

  #zoom(camera, factor, point, glide) {
    const scale = this.#zoomedScale(camera.scale, factor);
    let anchor = factor > 1 && this.#anchor?.isAt(point) ? this.#anchor : null;
    if (factor > 1 && camera.scale < ANCHOR_BELOW) {
      anchor ??= new ZoomAnchor(camera, point, this.panel.origin);
    }
    const next = anchor?.camera(scale) ?? zoomed(camera, scale / camera.scale, point.x, point.y);
    this.#moveByHand(next, { glide, anchor });
  }

  #moveByHand(camera, { glide = false, anchor = null } = {}) {
    for (const board of this.#common.linkedWith(this)) board.take(camera, glide);
    this.#anchor = anchor;
    this.#common.changed();
  }

  /** The camera that a panel was made for, adapted to this board. */
  #cameraOf({ camera, size, fresh }) {
    if (this.mode === "follow" && this.#target && !fresh) {
      return { ...camera, scale: this.#target.scale };
    }
    // A frame that was made for another size shows the same cells at this one.
    const ratio = Math.min(this.width / size[0], this.height / size[1]) || 1;
    return Math.abs(ratio - 1) < 0.001 ? camera : { ...camera, scale: camera.scale * ratio };
  }

  /** Set the target. `advanced` tells that time has moved, so the cells may be getting away. */
  #aim(target, advanced) {
    this.#target = target;
    const camera = this.#camera ?? target;
    const [dx, dy] = offset(camera, target);
    const zoom = Math.max(target.scale / camera.scale, camera.scale / target.scale);
    const far = Math.hypot(dx, dy) > 2 * this.width || zoom > FAR_ZOOM;
    if (this.#jump || far || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#camera = target;
    } else if (advanced && this.mode === "follow") {
      const x = this.width * FOLLOW_LAG;
      const y = this.height * FOLLOW_LAG;
      this.#camera = moved(camera, dx - clamp(dx, -x, x), dy - clamp(dy, -y, y));
    } else if (advanced && this.mode === "fit") {
      // Hurry the glide along, if it would leave a cell out of view.
      for (let i = 0; i < 40 && !this.#sees(this.panel.box); i++) {
        this.#camera = eased(this.#camera, target, 0.2);
      }
    }
  }

  #sees(box) {
    if (!box) return true;
    const { x, y, scale } = this.#camera;
    const within = (start, cells, center, length) =>
      toPixel(start, center, scale) >= -length / 2 &&
      toPixel(start + cells, center, scale) <= length / 2;
    return within(box[0], box[2], x, this.width) && within(box[1], box[3], y, this.height);
  }

  // Pointing

  cellAt(point) {
    const { x, y, scale } = this.#camera;
    return {
      x: toCell(point.x - this.width / 2, x, scale),
      y: toCell(point.y - this.height / 2, y, scale),
    };
  }

  get center() {
    return this.cellAt({ x: this.width / 2, y: this.height / 2 });
  }

  point(point) {
    this.#pointer = point;
    this.repaint();
  }

  pointAt(cell) {
    const { x, y } = toPoint(cell, this.#camera);
    return { x: x + this.width / 2, y: y + this.height / 2 };
  }

  /** Whether a cell is big enough to hit, and clear of the words at the edges. */
  shows({ x, y }) {
    return this.#camera.scale >= CURSOR_SCALE && this.#sees([x - 2n, y - 2n, 5n, 5n]);
  }

  setCursor(cell) {
    this.cursor = cell;
    if (cell && !this.shows(cell))
      this.#moveByHand(centeredOn(cell, Math.max(this.scale, CURSOR_SCALE)));
    this.repaint();
  }

  // Painting

  repaint() {
    if (this.#animation) return;
    this.#painted = performance.now();
    this.#animation = requestAnimationFrame(() => {
      this.#animation = 0;
      this.paint();
    });
  }

  paint() {
    if (!this.width) return;
    const { theme, why, palettes } = this.#common;
    const gliding = this.#camera !== this.#target;
    const elapsed = gliding ? performance.now() - this.#painted : 0;
    cancelAnimationFrame(this.#animation);
    this.#animation = 0;
    const share = 1 - Math.exp(-Math.min(elapsed, 50) / (GLIDE_MS[this.mode] ?? GLIDE_MS.other));
    const camera = eased(this.#camera, this.#target, share);
    this.#camera = camera;
    const pointed = this.cursor ?? (this.#pointer && this.cellAt(this.#pointer));
    const { panel, strokes, overlays, run } = this;
    const context = fullResolutionContext(this.canvas, this.width, this.height, { alpha: false });
    const palette = palettes[panel.color ?? "plain"];
    const painter = paint(context, {
      camera,
      theme,
      palette,
      panel,
      grid: run.grid,
      why,
      strokes,
    });
    const marked = overlays.map((overlay) => overlay(painter, pointed)).includes(true);
    this.annotations.show(painter, panel, run, pointed, marked);
    this.canvas.dataset.camera = `${camera.x} ${camera.y} ${camera.scale}`;
    if (camera !== this.#target) this.repaint();
  }
}
