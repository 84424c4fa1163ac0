// The cells that a rectangle has picked, to drag, cut, copy or delete, or to pick up as the stamp.
//
// The kernel remembers which cells they are, and sends their image with each frame. So wherever
// they are dropped, the rectangle is only their handle, and takes no others along.

import { element, setHidden, setText, textButton } from "../controls/dom.js";
import { brief, floorDivide } from "../controls/numbers.js";
import { byteAt, holds } from "../viewing/frames.js";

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

/** On a torus, the box follows its cells around, as soon as its middle has crossed an edge. */
function wrapped([x, y, width, height], grid) {
  const wrap = (start, length, cells) =>
    cells ? start - floorDivide(start + length / 2n + cells / 2n, cells) * cells : start;
  if (!grid?.torus) return [x, y, width, height];
  return [wrap(x, width, BigInt(grid.width)), wrap(y, height, BigInt(grid.height)), width, height];
}

/** A selection as a request gives it, or null. */
export function asSent(held) {
  return held && { number: held.number, panel: held.board.number, box: held.box.map(String) };
}

export class Selection {
  held = null; // { number, board, box }

  #drawing;
  #count = 0;
  #drag = null; // { board, box } as it is drawn, and with `held`, `dx` and `dy` as it is moved
  #size = element("span", "lk-extent");

  constructor(drawing) {
    this.#drawing = drawing;
    this.controls = element(
      "div",
      "lk-chip lk-bar",
      { hidden: "" },
      this.#size,
      textButton("Pick up", "Take these cells, to turn or flip them. A click places them.", () =>
        this.#pickUp(),
      ),
      textButton("Cut", "Copy these cells and erase them (Ctrl+X)", () =>
        drawing.transfer.copy(true),
      ),
      textButton("Copy", "Copy these cells (Ctrl+C)", () => drawing.transfer.copy()),
      textButton("Delete", "Erase these cells (Delete)", () => this.delete()),
    );
  }

  /** Begin a stroke. From the selection it drags that, and from elsewhere it selects. */
  begin(board, point) {
    const start = board.cellAt(point);
    if (this.#isAt(board, start)) return this.#beginDrag(start);
    this.clear();
    this.#count += 1;
    let box = null;
    return {
      extend: (next) => {
        box = spanning(start, board.cellAt(next));
        this.#drag = { board, box };
      },
      end: () => {
        this.#drop(board);
        if (box) this.select({ number: this.#count, board, box });
      },
      cancel: () => this.#drop(board),
    };
  }

  select(held) {
    this.held = held;
    setText(this.#size, `${brief(held.box[2], 7)} × ${brief(held.box[3], 7)}`);
    this.controls.hidden = false;
    this.#drawing.player.refresh();
  }

  clear() {
    this.held?.board.repaint();
    this.held = null;
    setHidden(this.controls, true);
  }

  async delete() {
    if (this.held) await this.#drawing.edit({ kind: "delete", selection: asSent(this.held) });
  }

  /** Paint the selection. Return whether it is being dragged, so nothing else marks the pointer. */
  paint(board, painter, pointed) {
    const [color] = painter.theme.series;
    const movable = pointed !== null && this.#isAt(board, pointed);
    board.canvas.classList.toggle("lk-movable", movable || Boolean(this.#drag?.held));
    const shown = this.#drag ?? this.held;
    if (shown?.board !== board) return false;
    const { box, dx = 0n, dy = 0n } = shown;
    if (dx || dy) painter.fadeSelected(board.panel);
    if (this.held || this.#drag.held) painter.selected(board.panel, color, dx, dy);
    painter.outline(shifted(box, dx, dy), color, { weight: 2, fill: `${color}20` });
    return Boolean(this.#drag);
  }

  #isAt(board, cell) {
    if (this.held?.board !== board) return false;
    const { selected, covered } = board.panel;
    return holds(this.held.box, cell) || Boolean(byteAt({ image: selected, covered }, cell));
  }

  #beginDrag(start) {
    const { held } = this;
    const { board, box } = held;
    const drag = { board, box, held, dx: 0n, dy: 0n };
    this.#drag = drag;
    return {
      extend(next) {
        const cell = board.cellAt(next);
        drag.dx = cell.x - start.x;
        drag.dy = cell.y - start.y;
      },
      end: async () => {
        // If the cells have changed meanwhile, the selection is gone, and so is the drag.
        if (held === this.held && (drag.dx || drag.dy)) await this.#move(drag);
        if (drag === this.#drag) this.#drop(board);
      },
      cancel: () => this.#drop(board),
    };
  }

  #drop(board) {
    this.#drag = null;
    board.repaint();
  }

  async #move({ board, box, held, dx, dy }) {
    const request = { kind: "move", selection: asSent(held), x: String(dx), y: String(dy) };
    const { error } = await this.#drawing.edit(request);
    const moved = wrapped(shifted(box, dx, dy), board.run.grid);
    this.#drawing.reselect(error ? held : { ...held, box: moved });
  }

  async #pickUp() {
    const { held } = this;
    const picked = await this.#drawing.query({ kind: "read" });
    if (!picked || held !== this.held) return;
    if (picked.cells) this.#drawing.stamp.take(picked, held);
    else this.#drawing.notices.error(`${picked.what} are too many to pick up. Drag them instead.`);
  }
}
