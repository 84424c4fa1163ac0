// The stamp: a pattern from the menu, or cells that were pasted or picked up, and which way it faces.
//
// A pattern from the menu or the clipboard is placed at every click. Cells that were picked up are
// placed once: they stay where they were until then, so a move that is broken off loses nothing.

import { button, element, named, optionGroup } from "../controls/dom.js";
import { asSent } from "./selection.js";
import { boxAround, paintSwatch } from "./swatch.js";

const SWATCH = 56; // pixels on a side, before the styles scale it

export class Stamp {
  lifted = null; // the selection from which the cells were picked up

  #drawing;
  #held = null; // { name or cells, turns, flipped }
  #cells = []; // as it would land, around the pointer

  constructor(drawing) {
    this.#drawing = drawing;
    const tip = "Choose a pattern, then click the grid to place it";
    const none = element("option", "", { value: "" }, "Stamp…");
    this.menu = element("select", "lk-field lk-stamps", named("Stamp", tip), none);
    this.menu.addEventListener("change", () => {
      if (this.menu.value) this.take({ name: this.menu.value });
      else drawing.choose("pencil");
    });
    // On a touch screen, nothing hovers to show the stamp before it lands.
    this.swatch = element("canvas", "lk-swatch", named("The stamp", "The stamp, as it will land"));
    const tool = (name, tip, symbol, action) => button({ name, tip, symbol }, action);
    this.controls = element(
      "div",
      "lk-chip lk-bar",
      { hidden: "" },
      this.swatch,
      tool("Turn stamp", "Turn the stamp clockwise (R)", "turn", () => this.turn()),
      tool("Flip stamp", "Flip the stamp left to right (X)", "flip", () => this.flip()),
      tool("Put stamp away", "Put the stamp away (Esc)", "close", () => drawing.choose("pencil")),
    );
  }

  fill(stamps) {
    for (const [category, entries] of Object.entries(stamps)) {
      const options = entries.map(([name, title]) => [title, name]);
      this.menu.append(optionGroup(category, options));
    }
  }

  /** Take a catalog pattern's `name`, or `cells`. */
  async take({ name, cells }, lifted = null) {
    this.#drawing.choose("stamp");
    this.menu.value = name ?? "";
    this.lifted = lifted;
    this.#cells = [];
    await this.#hold({ name, cells, turns: 0, flipped: false });
  }

  putAway() {
    this.#held = null;
    this.lifted = null;
    this.menu.value = "";
    this.controls.hidden = true;
  }

  turn() {
    if (this.#held) this.#hold({ ...this.#held, turns: (this.#held.turns + 1) % 4 });
  }

  flip() {
    // The kernel flips before it turns, and a mirror reverses the turns.
    const held = this.#held;
    if (held) this.#hold({ ...held, turns: (4 - held.turns) % 4, flipped: !held.flipped });
  }

  begin(board, point) {
    let last = point;
    return {
      extend(next) {
        last = next;
      },
      end: () => this.#land(board, board.cellAt(last)),
      cancel() {},
    };
  }

  /** Paint the stamp under the pointer, and return whether there is one. */
  paint(board, painter, at) {
    if (this.lifted?.board === board) painter.fadeSelected(board.panel);
    if (!this.#held || !at) return false;
    const placed = this.#cells.map(([dx, dy]) => ({ x: at.x + BigInt(dx), y: at.y + BigInt(dy) }));
    painter.sketch(placed, painter.theme.series[0], 0.55);
    return true;
  }

  async #land(board, { x, y }) {
    if (!this.#held) return;
    const { lifted } = this;
    const cells = this.#cells;
    const place = { selection: asSent(lifted), x: String(x), y: String(y) };
    const { error } = await this.#drawing.edit({ kind: "stamp", ...this.#held, ...place });
    // On another panel, the cells arrive as a copy.
    if (lifted?.board !== board || !cells.length) return;
    const [left, top, width, height] = boxAround(cells).map(BigInt);
    this.#drawing.reselect(error ? lifted : { ...lifted, box: [x + left, y + top, width, height] });
  }

  async #hold(held) {
    this.#held = held;
    const preview = await this.#drawing.query({ kind: "preview", ...held });
    if (held !== this.#held || !preview) return;
    this.#cells = preview.cells;
    this.controls.hidden = false;
    paintSwatch(this.swatch, this.#cells, SWATCH);
    this.#drawing.previewed(preview.rule);
  }
}
