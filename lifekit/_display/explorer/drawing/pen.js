// A stroke of the pencil. It shows at once, and stays until the frame that includes it arrives.

import { ALIVE, byteAt } from "../viewing/frames.js";

function key({ x, y }) {
  return `${x} ${y}`;
}

function isAlive(board, cell) {
  const sketched = board.strokes.findLast((stroke) => stroke.cells.has(key(cell)));
  return sketched ? sketched.alive : Boolean(byteAt(board.panel, cell) & ALIVE);
}

/** Every cell on the line after `from`, up to `to`. Each touches the one before. */
function* line(from, to) {
  const [dx, dy] = [Number(to.x - from.x), Number(to.y - from.y)];
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  for (let i = 1; i <= steps; i++) {
    const along = (start, delta) => start + BigInt(Math.round((delta * i) / steps));
    yield { x: along(from.x, dx), y: along(from.y, dy) };
  }
}

/** A stroke draws if it begins on a dead cell, and erases if on a live one. */
export function beginStroke(board, point, commit) {
  let last = board.cellAt(point);
  const stroke = { alive: !isAlive(board, last), cells: new Map([[key(last), last]]) };
  const remove = () => {
    board.strokes.splice(board.strokes.indexOf(stroke), 1);
    board.repaint();
  };
  board.strokes.push(stroke);
  return {
    extend(next) {
      const cell = board.cellAt(next);
      for (const each of line(last, cell)) stroke.cells.set(key(each), each);
      last = cell;
    },
    async end() {
      const cells = [...stroke.cells.values()].map(({ x, y }) => [String(x), String(y)]);
      await commit({ kind: "draw", cells, alive: stroke.alive });
      remove();
    },
    cancel: remove,
  };
}
