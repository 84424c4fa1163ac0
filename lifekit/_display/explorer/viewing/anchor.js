// The zoom anchor: zooming in from afar keeps hold of the live cell that is nearest the pointer.
//
// A pixel may stand for 10^27 cells, so no hand can aim. The source names the cell exactly, and
// each camera is worked out afresh from where the zoom began, so a late answer is as good as any.

import { centeredOn, middleOf, moved, toCell, toPoint, zoomed } from "./camera.js";

export const ANCHOR_BELOW = 1; // pixels to a cell
const SLIP = 4; // pixels that the pointer may move
const SNAP = 16; // pixels from where the pattern began, within which that place is meant

export class ZoomAnchor {
  #start;
  #pointer;
  #attached = null;

  /** `pointer` is in pixels from the panel's center. `origin` is the pattern's first box. */
  constructor(camera, pointer, origin) {
    this.#start = camera;
    this.#pointer = pointer;
    const began = origin && middleOf(origin);
    const { x, y, scale } = camera;
    /** The place to ask the source about, until it has answered. */
    this.near = { x: toCell(pointer.x, x, scale), y: toCell(pointer.y, y, scale) };
    if (began && this.isAt(toPoint(began, camera), SNAP)) this.near = began;
  }

  isAt(point, reach = SLIP) {
    return Math.hypot(point.x - this.#pointer.x, point.y - this.#pointer.y) <= reach;
  }

  /** Attach to a frame's nearest cell, if that is the one asked for and in view. Return whether. */
  attach(nearest, width, height) {
    if (!this.near || nearest?.to.x !== this.near.x || nearest.to.y !== this.near.y) return false;
    this.near = null;
    const at = toPoint(nearest.cell, this.#start);
    if (Math.abs(at.x) > width / 2 || Math.abs(at.y) > height / 2) return false;
    this.#attached = { cell: nearest.cell, at };
    return true;
  }

  camera(scale) {
    const { x, y } = this.#pointer;
    const factor = scale / this.#start.scale;
    if (!this.#attached) return zoomed(this.#start, factor, x, y);
    // The cell comes to the pointer as it grows.
    const { cell, at } = this.#attached;
    const left = Math.min(1, factor ** -0.5);
    return moved(centeredOn(cell, scale), -x - (at.x - x) * left, -y - (at.y - y) * left);
  }
}
