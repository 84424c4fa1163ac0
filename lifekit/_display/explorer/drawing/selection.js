// A rectangle of cells, to drag, cut, copy or delete, or to pick up as the stamp.

import { button, element, setText } from "../controls/dom.js";
import { brief } from "../controls/numbers.js";
import { holds } from "../viewing/frames.js";

/** The box that has two cells at its corners. */
function spanning(a, b) {
  const span = (p, q) => (p < q ? [p, q - p + 1n] : [q, p - q + 1n]);
  const [x, width] = span(a.x, b.x);
  const [y, height] = span(a.y, b.y);
  return [x, y, width, height];
}

function shifted([x, y, width, height], dx, dy) {
  return [x + dx, y + dy, width, height];
}

export class Selection {
  #drawing;
  #board = null;
  #box = null;
  #drag = null; // { board, box, dx, dy }, from the press until the moved cells are in a frame
  #size = element("span", "lk-extent");

  constructor(drawing) {
    this.#drawing = drawing;
    const action = (name, tip, act) => button({ name, tip }, act);
    this.controls = element(
      "div",
      "lk-chip lk-bar",
      { hidden: "" },
      this.#size,
      action("Pick up", "Take these cells, to turn or flip them. A click places them.", () =>
        this.#pickUp(),
      ),
      action("Cut", "Copy these cells and erase them (Ctrl+X)", () => drawing.transfer.cut()),
      action("Copy", "Copy these cells (Ctrl+C)", () => drawing.transfer.copy()),
      action("Delete", "Erase these cells (Delete)", () => this.delete()),
    );
  }

  /** As a request gives it, or null. */
  get box() {
    return this.#box?.map(String) ?? null;
  }

  /** Begin a stroke. From inside the selection it drags that, and from elsewhere it selects. */
  begin(board, point) {
    const start = board.cellAt(point);
    if (this.#holds(board, start)) return this.#beginDrag(board, start);
    this.clear();
    this.#board = board;
    return {
      extend: (next) => {
        this.#box = spanning(start, board.cellAt(next));
      },
      end: () => {
        if (this.#box) this.select(board, this.#box);
      },
      cancel: () => this.clear(),
    };
  }

  select(board, box) {
    this.#board = board;
    this.#box = box;
    setText(this.#size, `${brief(box[2], 7)} × ${brief(box[3], 7)}`);
    this.controls.hidden = false;
    board.repaint();
  }

  clear() {
    this.#box = null;
    this.controls.hidden = true;
    this.#board?.repaint();
  }

  async delete() {
    if (this.#box) await this.#drawing.edit({ kind: "delete", box: this.box });
  }

  /** Paint the selection. Return whether it is being dragged, so nothing else marks the pointer. */
  paint(board, painter, pointed) {
    const drag = this.#drag?.board === board ? this.#drag : null;
    const color = painter.theme.series[0];
    const movable = Boolean(drag) || (pointed !== null && this.#holds(board, pointed));
    board.canvas.classList.toggle("lk-movable", movable);
    let box = board === this.#board ? this.#box : null;
    if (drag) {
      box = shifted(drag.box, drag.dx, drag.dy);
      painter.wash(drag.box, painter.theme.paper, 0.75);
      painter.copyOfCells(board.panel, drag.box, drag.dx, drag.dy, color);
    }
    if (box) {
      painter.wash(box, color, 0.16);
      painter.outline(box, color, { weight: 2 });
    }
    return Boolean(drag);
  }

  #holds(board, cell) {
    return board === this.#board && this.#box !== null && holds(this.#box, cell);
  }

  #beginDrag(board, start) {
    const drag = { board, box: this.#box, dx: 0n, dy: 0n };
    const drop = () => {
      this.#drag = null;
      board.repaint();
    };
    this.#drag = drag;
    return {
      extend(next) {
        const cell = board.cellAt(next);
        drag.dx = cell.x - start.x;
        drag.dy = cell.y - start.y;
      },
      end: async () => {
        // If the cells have changed meanwhile, the selection is gone, and so is the drag.
        if (drag.box === this.#box && (drag.dx || drag.dy)) await this.#move(drag);
        drop();
      },
      cancel: drop,
    };
  }

  async #move({ board, box, dx, dy }) {
    const request = { kind: "move", box: this.box, x: String(dx), y: String(dy) };
    const { error } = await this.#drawing.edit(request);
    this.#drawing.reselect(board, error ? box : shifted(box, dx, dy));
  }

  async #pickUp() {
    const lifted = { board: this.#board, box: this.#box };
    const picked = await this.#drawing.query({ kind: "pick", box: this.box });
    if (picked && lifted.box === this.#box) this.#drawing.stamp.take(picked, lifted);
  }
}
