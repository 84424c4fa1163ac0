// What the colors on the boards mean, and what a closer look would add.

import { element } from "../controls/dom.js";

export class Legend {
  node = element("div", "lk-chip lk-legend");
  #shown = null;

  /** `entries` are `[text, color, hollow]`, or a hint's text alone. Return whether they are new. */
  show(entries) {
    const key = JSON.stringify(entries);
    if (key === this.#shown) return false;
    this.#shown = key;
    this.node.hidden = !entries.length;
    this.node.replaceChildren(
      ...entries.map(([text, color, hollow]) =>
        element("span", "", color ? swatch(color, hollow) : "", text),
      ),
    );
    return true;
  }

  /** Return the rectangle of a canvas's pixels that it hides, if any. */
  over(canvas) {
    if (this.node.hidden) return null;
    const [mine, its] = [this.node, canvas].map((node) => node.getBoundingClientRect());
    if (mine.left >= its.right || mine.top >= its.bottom) return null;
    const rectangle = [mine.x - its.x, mine.y - its.y, mine.width, mine.height];
    return rectangle.map((length) => length * devicePixelRatio);
  }
}

function swatch(color, hollow) {
  const node = element("i", hollow ? "lk-ink lk-hollow" : "lk-ink");
  node.style.color = color;
  return node;
}
