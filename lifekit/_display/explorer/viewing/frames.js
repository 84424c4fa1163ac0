// Reading the kernel's replies: their text becomes BigInts, and their images are inflated.
// messages.py has their types, and frames.py says what an image's bytes mean.

import { exactPlace } from "./camera.js";
import { showsLife } from "./colors.js";

export const ALIVE = 128;
export const ALIVE_NEXT = 64;
export const NEIGHBORS = 15;

function bytes(view) {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export async function inflate(view) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(bytes(view));
  writer.close();
  // A Response would gather the pieces too, but by way of another process, for every frame.
  const reader = inflater.readable.getReader();
  const pieces = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    pieces.push(read.value);
  }
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
  }
  return whole;
}

export function decodeFleets(fleets = []) {
  return fleets.map((fleet) => ({ ...fleet, boxes: fleet.boxes.map((box) => box.map(BigInt)) }));
}

export async function decodePanel(panel, buffers) {
  const { nearest, named } = panel;
  const decodeImage = async (image) =>
    image && { ...exactPlace(image), data: await inflate(buffers[image.data]) };
  const boxed = (thing) => ({ ...thing, box: thing.box?.map(BigInt) });
  const cell = ([x, y]) => exactPlace({ x, y });
  return {
    ...boxed(panel),
    camera: exactPlace(panel.camera),
    covered: panel.covered.map(BigInt),
    origin: panel.origin?.map(BigInt),
    image: await decodeImage(panel.image),
    colors: await decodeImage(panel.colors),
    selected: await decodeImage(panel.selected),
    fleets: decodeFleets(panel.fleets),
    nearest: nearest && { to: cell(nearest.to), cell: cell(nearest.cell) },
    named: named && { ...boxed(named), objects: named.objects.map(boxed) },
  };
}

function decodeShared(shared, buffers) {
  const curve = (panel) => new Float64Array(bytes(buffers[panel.curve]).slice().buffer);
  return {
    ...shared,
    panels: shared.panels.map((panel) => ({
      ...panel,
      curve: curve(panel),
      details: bytes(buffers[panel.details]),
    })),
  };
}

/** Let the browser draw. A timer would wait longer, and a whole second in a hidden tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

export async function decodeReply(reply, buffers) {
  const frames = [];
  for (const frame of reply.frames) {
    // Inflating a whole batch at once would cost the playback a refresh of the screen.
    if (frames.length) await nextTask();
    const panels = await Promise.all(frame.panels.map((panel) => decodePanel(panel, buffers)));
    frames.push({ ...frame, panels });
  }
  return { ...reply, frames, shared: reply.shared && decodeShared(reply.shared, buffers) };
}

/** Whether a box holds a cell. */
export function holds([left, top, width, height], { x, y }) {
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** A cell's details, or from afar ALIVE or 0. Undefined where single cells aren't shown. */
export function byteAt({ image, covered, detailed, color }, cell) {
  if (image?.zoom || !holds(covered, cell)) return undefined;
  if (!image) return 0;
  const { x, y, columns, rows, data } = image;
  if (!holds([x, y, BigInt(columns), BigInt(rows)], cell)) return 0;
  const byte = data[Number(cell.y - y) * columns + Number(cell.x - x)];
  if (detailed) return byte;
  return showsLife(byte, color) ? ALIVE : 0;
}
