// Mouse, pen and touch on a board: drag to pan, wheel or pinch to zoom, or use the drawing tool.

import { clamp } from "../controls/numbers.js";

const SCROLL_PAUSE = 350; // ms without scrolling the page, after which the wheel zooms again
const IN_VIEW = 0.95; // of a canvas
const WHEEL_ZOOM = 1 / 400; // the logarithm of the zoom, for each pixel of scrolling
const PINCH_ZOOM = 1 / 100;
const SLIP = 4; // pixels
const LINE = 33; // pixels, where a wheel counts in lines

/** `tool(board, point, event)` may begin a stroke: its `{ extend(point), end(), cancel() }`. */
export function addGestures(board, tool, signal) {
  const { canvas } = board;
  const pointers = new Map();
  let stroke = null;

  const listen = (type, listener) => canvas.addEventListener(type, listener);

  listen("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { ...pointOf(event, canvas), resting: true });
    stroke?.cancel();
    const drawing = pointers.size === 1 && event.button === 0 && !event.shiftKey;
    stroke = drawing ? tool(board, pointOf(event, canvas), event) : null;
    board.point(pointOf(event, canvas));
  });

  listen("pointermove", (event) => {
    const point = pointOf(event, canvas);
    const before = pointers.get(event.pointerId);
    board.point(pointers.size > 1 ? null : point);
    if (stroke) {
      const passed = event.getCoalescedEvents?.() ?? [];
      for (const each of [...passed, event]) stroke.extend(pointOf(each, canvas));
    } else if (before && !(before.resting && distance(point, before) < SLIP)) {
      // A click that slips by a few pixels is no reason to leave Fit.
      pointers.set(event.pointerId, point);
      const other = [...pointers.values()].find((each) => each !== point);
      board.pan((point.x - before.x) / pointers.size, (point.y - before.y) / pointers.size);
      if (other && distance(before, other) > 0) {
        const middle = { x: (point.x + other.x) / 2, y: (point.y + other.y) / 2 };
        board.zoomAt(Math.max(distance(point, other), 1) / distance(before, other), middle);
      }
    }
  });

  for (const [type, finish] of [
    ["pointerup", "end"],
    ["pointercancel", "cancel"],
  ]) {
    listen(type, (event) => {
      pointers.delete(event.pointerId);
      stroke?.[finish]();
      stroke = null;
    });
  }
  listen("pointerleave", (event) => {
    // A finger leaves as soon as it lifts, and what it pointed at should stay explained.
    if (event.pointerType !== "touch") board.point(null);
  });
  listen("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });

  addWheelZoom(board, signal);
}

/**
 * The wheel zooms, with two exceptions. It keeps scrolling a notebook when a grid passes under the
 * pointer. And it scrolls the rest of a grid into view, unless that grid has been clicked.
 */
function addWheelZoom(board, signal) {
  const { canvas } = board;
  let scrolled = -Infinity; // when the wheel last scrolled the page
  let inView = true;
  const watcher = new IntersectionObserver(
    (entries) => (inView = entries.at(-1).intersectionRatio >= IN_VIEW),
    { threshold: IN_VIEW },
  );
  watcher.observe(canvas);
  signal.addEventListener("abort", () => watcher.disconnect());
  const scrolling = (event) => {
    const ours = event.target === canvas && (inView || canvas.closest(".lk-explorer:focus-within"));
    if (!ours || event.timeStamp - scrolled < SCROLL_PAUSE) scrolled = event.timeStamp;
  };
  document.addEventListener("wheel", scrolling, { capture: true, passive: true, signal });
  const zoom = (event) => {
    if (scrolled === event.timeStamp && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? LINE : 1);
    // A pinch on a trackpad arrives as a wheel with Ctrl held.
    const logZoom = event.ctrlKey ? clamp(pixels * PINCH_ZOOM, -0.4, 0.4) : pixels * WHEEL_ZOOM;
    if (logZoom) board.zoomAt(Math.exp(-clamp(logZoom, -3, 3)), pointOf(event, canvas));
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

/** Where an event happened, in pixels from the corner of the canvas that got it. */
function pointOf({ clientX, clientY }, canvas) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
