// Why a cell changes, in words. Its count and its fate come with the frame, and the rule's table
// (see details.py) tells whether the count alone decides that fate.

import { gridBox } from "./camera.js";
import { ALIVE, ALIVE_NEXT, byteAt, holds, NEIGHBORS } from "./frames.js";

const ALL_NEIGHBORS = 8;

/** "2", "2 or 3", "1, 2 or 3" */
function either(counts) {
  if (counts.length === 1) return `${counts[0]}`;
  return `${counts.slice(0, -1).join(", ")} or ${counts.at(-1)}`;
}

/** The counts with which a live cell, or a dead one, can be alive in the next generation. */
function countsThatCanLive(details, alive) {
  const state = (alive ? ALIVE : 0) | ALIVE_NEXT;
  const counts = Array.from({ length: ALL_NEIGHBORS + 1 }, (_, count) => count);
  return counts.filter((count) => details.includes(state | count));
}

function withNeighbors(count, neighbors) {
  const total = neighbors.length;
  if (total === ALL_NEIGHBORS) return `with ${count} live neighbor${count === 1 ? "" : "s"}`;
  return `with ${count} of its ${total} neighbor${total === 1 ? "" : "s"} alive`;
}

function fateOf(byte) {
  if (byte & ALIVE) return byte & ALIVE_NEXT ? "survives" : "dies";
  return byte & ALIVE_NEXT ? "is born" : "stays dead";
}

function death(count, needed) {
  if (!needed.length) return "dies, as every cell does under this rule";
  if (count < needed[0]) return `dies of loneliness (it needs ${either(needed)})`;
  if (count > needed.at(-1)) return `dies of overcrowding (it needs ${either(needed)})`;
  return `dies (it needs ${either(needed)})`;
}

/** The end of the sentence, for a cell under a rule. */
function consequence(byte, details) {
  const fate = fateOf(byte);
  // The table may give the other fate to a cell with the same state and the same count.
  if (details.includes(byte ^ ALIVE_NEXT)) return `and it ${fate} because of where they lie`;
  const count = byte & NEIGHBORS;
  const needed = countsThatCanLive(details, byte & ALIVE);
  if (fate === "dies") return `so it ${death(count, needed)}`;
  if (fate === "stays dead" && count > 0 && needed.length) {
    return `so it stays dead (a birth needs ${either(needed)})`;
  }
  return `so it ${fate}`;
}

function reason(cell, panel, { details, neighbors, grid }, using) {
  if (!holds(gridBox(grid, [cell.x, cell.y, 1n, 1n]), cell)) return "is outside the grid";
  const byte = byteAt(panel, cell);
  if (byte === undefined) return "";
  const state = byte & ALIVE ? "is alive" : "is dead";
  if (!panel.detailed) return state;
  const now = `${state} ${withNeighbors(byte & NEIGHBORS, neighbors)}`;
  if (!panel.knowsNext) return now;
  if (using) return `${now}, and under ${using} it ${fateOf(byte)}`;
  return `${now}, ${consequence(byte, details)}`;
}

export function explain(cell, panel, run, using) {
  return `(${cell.x}, ${cell.y}) ${reason(cell, panel, run, using)}`.trim();
}
