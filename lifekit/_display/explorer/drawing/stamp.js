// The stamp: a pattern from the menu, or cells that were pasted or picked up.
//
// A pattern from the menu or the clipboard is placed at every click. Cells that were picked up are
// placed once: they stay where they were until then, so a move that is broken off loses nothing.

import { element, iconButton, named, optionGroup } from "../controls/dom.js";
import { asSent } from "./selection.js";
import { boxAround, paintSwatch } from "./swatch.js";

const SWATCH = 56; // pixels on a side, before the styles scale it

export class Stamp {
  lifted = null; // the selection from which the cells were picked up

  #drawing;
  #arriving = null; // a promise of the stamp from the menu, which a quick click waits for
  #name = null;
  #cells = null; // as they would land, around the pointer

  constructor(drawing) {
    this.#drawing = drawing;
    const tip = "Choose a pattern, then click the grid to place it";
    const none = element("option", "", { value: "" }, "Stamp…");
    this.menu = element("select", "lk-field lk-stamps", named("Stamp", tip), none);
    this.menu.addEventListener("change", () => {
      this.#arriving = this.#takeFromMenu(this.menu.value);
    });
    // On a touch screen, nothing hovers to show the stamp before it lands.
    this.swatch = element("canvas", "lk-swatch", named("The stamp", "The stamp, as it will land"));
    this.controls = element(
      "div",
      "lk-chip lk-bar",
      { hidden: "" },
      this.swatch,
      iconButton("Turn stamp", "Turn the stamp clockwise (R)", "turn", () => this.turn()),
      iconButton("Flip stamp", "Flip the stamp left to right (X)", "flip", () => this.flip()),
      iconButton("Put stamp away", "Put the stamp away (Esc)", "close", () =>
        drawing.choose("pencil"),
      ),
    );
  }

  fill(stamps) {
    for (const [category, entries] of Object.entries(stamps)) {
      const options = entries.map(([name, title]) => [title, name]);
      this.menu.append(optionGroup(category, options));
    }
  }

  take({ name, cells }, lifted = null) {
    this.#drawing.choose("stamp");
    this.#name = name;
    this.lifted = lifted;
    this.#hold(cells);
  }

  putAway() {
    this.#cells = null;
    this.lifted = null;
    this.menu.value = "";
    this.controls.hidden = true;
  }

  turn() {
    if (this.#cells) this.#hold(this.#cells.map(([x, y]) => [-y, x]));
  }

  flip() {
    if (this.#cells) this.#hold(this.#cells.map(([x, y]) => [-x, y]));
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
    if (!this.#cells || !at) return false;
    const placed = this.#cells.map(([dx, dy]) => ({ x: at.x + BigInt(dx), y: at.y + BigInt(dy) }));
    painter.sketch(placed, `${painter.theme.series[0]}8c`);
    return true;
  }

  async #land(board, { x, y }) {
    if (!this.#cells) await this.#arriving;
    const { lifted } = this;
    const cells = this.#cells;
    if (!cells) return;
    const stamp = { kind: "stamp", cells, name: this.#name, selection: asSent(lifted) };
    const { error } = await this.#drawing.edit({ ...stamp, x: String(x), y: String(y) });
    // On another panel, the cells arrive as a copy.
    if (lifted?.board !== board) return;
    const [left, top, width, height] = boxAround(cells).map(BigInt);
    this.#drawing.reselect(error ? lifted : { ...lifted, box: [x + left, y + top, width, height] });
  }

  async #takeFromMenu(name) {
    this.#drawing.choose(name ? "stamp" : "pencil");
    this.#cells = null;
    const stamp = name && (await this.#drawing.query({ kind: "read", text: name }));
    if (!stamp || name !== this.menu.value) return;
    this.take(stamp);
    const warning = this.#drawing.ruleWarning(stamp.rule);
    if (warning) this.#drawing.notices.hint(warning);
  }

  #hold(cells) {
    const [left, top, width, height] = boxAround(cells);
    const middle = [left + Math.floor(width / 2), top + Math.floor(height / 2)];
    this.#cells = cells.map(([x, y]) => [x - middle[0], y - middle[1]]);
    this.controls.hidden = false;
    paintSwatch(this.swatch, this.#cells, SWATCH);
    this.#drawing.repaint();
  }
}
