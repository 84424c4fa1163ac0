// A source for the player that answers from what export.py wrote, as a kernel would.

import { brief, clamp } from "../controls/numbers.js";
import { around, cellsIn, exactPlace, FARTHEST, gridBox } from "../viewing/camera.js";
import { decodeFleets, decodePanel, inflate } from "../viewing/frames.js";
import { readEvents } from "./cell_events.js";

// These three are as in frames.py.
const DETAILED_FROM = 5;
const SMALLEST_SQUARE = 0.8;
const COVERED = 4 / 3;
const COARSEST = 3; // pixels to a square of a picture, past which it would pass for cells
const FILLED = 0.94; // of the panel, by a view

/** Where two stretches of an axis overlap, as [start, length]. The length may be 0. */
function overlap(start, length, otherStart, otherLength) {
  const from = start > otherStart ? start : otherStart;
  const end = start + length;
  const otherEnd = otherStart + otherLength;
  const to = end < otherEnd ? end : otherEnd;
  return [from, to > from ? to - from : 0n];
}

function intersection(a, b) {
  const [x, width] = overlap(a[0], a[2], b[0], b[2]);
  const [y, height] = overlap(a[1], a[3], b[1], b[3]);
  return [x, y, width, height];
}

/** The squares of 2**zoom cells that cover a box. */
function squaresOver([x, y, width, height], zoom) {
  const shift = BigInt(zoom);
  const count = (start, cells) => Number(((start + cells - 1n) >> shift) - (start >> shift)) + 1;
  const [left, top] = [(x >> shift) << shift, (y >> shift) << shift];
  return { x: left, y: top, zoom, columns: count(x, width), rows: count(y, height) };
}

/** `texts` are buffers in base 64. The last is the deflated JSON that refers to the others. */
export async function readExport(texts) {
  const buffers = texts.map((text) => {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return bytes;
  });
  const content = JSON.parse(new TextDecoder().decode(await inflate(buffers.at(-1))));
  for (const track of content.tracks) track.events = await readEvents(track.events, buffers);
  return new ExportedRun(content, buffers);
}

class ExportedRun {
  #frames;
  #generations;
  #tracks;
  #linkedViews; // the views of panels that share a camera
  #shared;
  #buffers;

  constructor({ frames, shared, tracks, linkedViews }, buffers) {
    this.#linkedViews = linkedViews;
    this.#frames = frames;
    this.#generations = frames.map((frame) => BigInt(frame.generation));
    this.#tracks = tracks;
    this.#buffers = buffers;
    this.last = frames.at(-1).generation;
    this.chosen = Boolean(tracks[0].chosen);
    const curve = (number) =>
      frames.flatMap(({ position, panels }) => {
        const { population, box } = panels[number];
        const sizes = [population, box ? Math.max(box[2], box[3]) : 0];
        return [position, ...sizes.map((size) => Math.min(size, 1e300))];
      });
    const panels = shared.panels.map((run, i) => ({
      ...run,
      curve: new Float64Array(curve(i)),
      details: buffers[run.details],
    }));
    this.#shared = { ...shared, panels };
  }

  /** The reply that an explorer opens with. */
  opening(options) {
    const viewport = { mode: options.mode, width: 880, height: 340, camera: null };
    return this.ask({ ...options, kind: "seek", viewports: this.#tracks.map(() => viewport) });
  }

  async ask(request) {
    const wanted = this.#frameNumbers(request);
    const viewports = request.viewports.map((viewport) => ({
      ...viewport,
      camera: viewport.camera && exactPlace(viewport.camera),
    }));
    const frames = [];
    for (const number of wanted) frames.push(await this.#frame(number, viewports, request));
    const ended = request.kind === "play" && wanted.length < request.count;
    const missing = request.generation && request.generation !== frames[0]?.generation;
    const error = missing && `This page doesn't hold generation ${brief(request.generation)}.`;
    return { revision: 0, shared: this.#shared, frames, ended, error };
  }

  /** Return the numbers of the frames that a request asks for. */
  #frameNumbers(request) {
    const last = this.#frames.length - 1;
    if (request.kind === "play") {
      const { first, count, stride } = request;
      const start = this.#atOrBefore(request.start);
      // A stride that passes the last frame ends on it.
      return Array.from({ length: count }, (_, i) => start + (first + i) * stride)
        .filter((number) => number < last + stride)
        .map((number) => Math.min(number, last));
    }
    const { shown = 0, sliderStep, generation = shown, steps = 0 } = request;
    const origin = sliderStep
      ? this.#frames.findLastIndex(({ position }) => position <= Number(sliderStep))
      : this.#atOrBefore(generation);
    return [clamp(origin + steps, 0, last)];
  }

  #atOrBefore(generation) {
    const goal = BigInt(generation);
    const number = this.#generations.findLastIndex((each) => each <= goal);
    return Math.max(number, 0);
  }

  async #frame(number, viewports, { color, linked }) {
    const frame = this.#frames[number];
    const panels = frame.panels.map(async (saved, i) => {
      const viewport = viewports[i];
      const { mode, width, height } = viewport;
      const origin = this.#tracks[i].origin?.map(BigInt);
      const fleets = mode === "action" ? decodeFleets(saved.fleets) : [];
      const fresh = !viewport.camera;
      if ("image" in saved) {
        const picture = await decodePanel(saved, this.#buffers);
        const zoom = picture.image?.zoom;
        return { ...picture, mode, fleets, closest: zoom && COARSEST / 2 ** zoom, pictured: true };
      }
      viewport.camera = this.#camera(number, i, viewport, linked);
      const box = saved.box?.map(BigInt);
      const { camera, near } = viewport;
      const cell = near && this.#tracks[i].events.nearest(exactPlace(near), number);
      return {
        population: saved.population,
        box,
        origin,
        fleets,
        mode,
        camera,
        fresh,
        size: [width, height],
        ...this.#images(number, i, viewport, color),
        nearest: cell && { to: exactPlace(near), cell },
      };
    });
    return { ...frame, panels: await Promise.all(panels) };
  }

  #camera(number, panel, { mode, width, height, camera }, linked) {
    if (mode === "manual" && camera) return camera;
    const { chosen, views } = this.#tracks[panel];
    const showing = (box, share) => around(box.map(BigInt), width, height, share);
    if (mode === "follow") {
      const all = linked ? this.#tracks.map((track) => track.views) : [views];
      const scale = camera?.scale ?? Math.min(...all.map((each) => showing(each.follow[0]).scale));
      return { ...showing(views.follow[number]), scale };
    }
    const byMode = linked && this.#linkedViews ? this.#linkedViews : views;
    if (mode in byMode) return showing(byMode[mode][number], FILLED);
    return chosen ? showing(chosen) : showing(byMode.fit[number], FILLED);
  }

  #images(number, panel, { camera, width, height }, color) {
    const { events } = this.#tracks[panel];
    const run = this.#shared.panels[panel];
    const covered = cellsIn(camera, width * COVERED, height * COVERED);
    const detailed = camera.scale >= DETAILED_FROM;
    const zoom = Math.max(
      0,
      Math.ceil(Math.log2(SMALLEST_SQUARE / Math.max(camera.scale, FARTHEST))),
    );
    // A color may mark dead cells anywhere. Without one, nothing lies outside the pattern's box.
    const box = this.#frames[number].panels[panel].box?.map(BigInt) ?? [0n, 0n, 0n, 0n];
    const drawn = color ? covered : intersection(covered, box);
    const needsShades = (color || !detailed) && drawn[2] > 0n && drawn[3] > 0n;
    const shades = needsShades
      ? events.shades(squaresOver(drawn, zoom), number, color ?? "plain")
      : null;
    if (!detailed) return { covered, detailed, color, image: shades };

    const place = squaresOver(intersection(covered, gridBox(run.grid, covered)), 0);
    const image = events.details(place, number, run);
    let knowsNext = true;
    if (this.#shared.using) {
      // What a student's function does next is known only from the next generation.
      knowsNext = this.#generations[number + 1] === this.#generations[number] + 1n;
      events.replaceNext(image, knowsNext ? number + 1 : null);
    }
    return { covered, detailed, color, image, colors: shades, knowsNext };
  }
}
