// What helps a reader around one board: the names of things, the reason for a cell's fate, and the
// way to the cells when none is in view.

import { element, iconButton, setHidden, setText } from "../controls/dom.js";
import { brief } from "../controls/numbers.js";
import { toPoint } from "./camera.js";
import { holds } from "./frames.js";
import { annotate, atEdge } from "./labels.js";
import { explain } from "./reasons.js";

const HOVER_DELAY = 150; // ms that the pointer rests before its object is asked for
const NEAR = 5; // pixels from an object, within which the pointer means it

export class Annotations {
  noCellsInView = false; // whether there are cells, but none in view
  crowded = false; // whether the switch for names has left some out
  cellToName = null; // the cell whose object the source is to name

  #common;
  #name = element("div", "lk-chip lk-name");
  #reason = element("div", "lk-chip lk-reason");
  #signpost;
  #panel = null;
  #nearest = null;
  #hoverTimer = 0;

  /** `goTo(cell)` moves the camera. */
  constructor(common, goTo) {
    this.#common = common;
    const tip = "Go to the nearest live cells";
    this.#signpost = iconButton("Nearest cells", tip, "arrow", () => goTo(this.#nearest));
    this.#signpost.classList.add("lk-lost");
    this.#signpost.append(element("span"));
    this.#signpost.hidden = true;
    this.foot = element("div", "lk-foot", element("div", "lk-pointed", this.#name, this.#reason));
    this.nodes = [this.#signpost, this.foot];
  }

  /** Draw over a painted frame. The `pointed` cell is outlined, unless it is `marked` already. */
  show(painter, panel, run, pointed, marked) {
    const { theme, why, names, using, legend } = this.#common;
    const whole = names && panel.named?.whole;
    const objects = whole ? panel.named.objects : [];
    const busy = objects.length || panel.fleets.length;
    const covered = busy ? legend.over(painter.context.canvas) : null;
    const { written, crowded } = annotate(painter, panel, objects, covered);
    painter.context.canvas.setAttribute("aria-description", written.join(", "));
    // Saying so takes room itself, so the verdict on a frame must not flip back.
    const again = this.crowded && panel === this.#panel;
    this.crowded = again || crowded || panel.named?.whole === false;
    this.#panel = panel;

    const object = this.#objectAt(marked ? null : pointed, panel, painter.camera.scale);
    if (object) painter.outline(object.box, theme.series[0], { margin: 3 });
    if (pointed && painter.gap && !marked) {
      for (const [dx, dy] of why ? run.neighbors : []) {
        const neighbor = [pointed.x + BigInt(dx), pointed.y + BigInt(dy), 1n, 1n];
        painter.outline(neighbor, theme.series[0], { weight: 2 });
      }
      painter.outline([pointed.x, pointed.y, 1n, 1n], theme.series[0], { weight: 2 });
    }
    setText(this.#name, object ? `${object.name}, ${object.nature}` : "");
    setText(this.#reason, pointed ? explain(pointed, panel, run, using) : "");
    this.#showSignpost(painter, panel);
    this.#common.annotated();
  }

  /** Return the smallest object at a cell. Where the frame doesn't tell, ask for one that does. */
  #objectAt(cell, { box, named }, scale) {
    const reach = BigInt(Math.floor(Math.min(NEAR / scale, 8)));
    const isNear = ([x, y, width, height]) =>
      holds([x - reach, y - reach, width + 2n * reach, height + 2n * reach], cell);
    clearTimeout(this.#hoverTimer);
    const wanted = cell && box && isNear(box) && this.#common.canName();
    if (cell && named && holds(named.box, cell)) {
      this.cellToName = null;
      const area = (object) => Number(object.box[2] * object.box[3]);
      return named.objects.filter((each) => isNear(each.box)).sort((a, b) => area(a) - area(b))[0];
    }
    if (!wanted) this.cellToName = null;
    else if (this.cellToName?.x !== cell.x || this.cellToName.y !== cell.y) {
      this.#hoverTimer = setTimeout(() => {
        this.cellToName = cell;
        this.#common.changed();
      }, HOVER_DELAY);
    }
  }

  #showSignpost(painter, panel) {
    const was = this.noCellsInView;
    this.noCellsInView = Boolean(panel.box) && !painter.eachLive(panel, () => true);
    if (this.noCellsInView && !was) this.#common.changed();
    const { camera, theme } = painter;
    const [width, height] = [painter.width / devicePixelRatio, painter.height / devicePixelRatio];
    this.#nearest = this.noCellsInView && panel.nearest?.cell;
    const at = this.#nearest && toPoint(this.#nearest, camera);
    setHidden(this.#signpost, !at || (Math.abs(at.x) < width / 2 && Math.abs(at.y) < height / 2));
    if (this.#signpost.hidden) return;
    const away = ["x", "y"].map((axis) => String(this.#nearest[axis] - panel.nearest.to[axis]));
    const [dx, dy] = away.map((text) => BigInt(text.replace("-", "")));
    setText(this.#signpost.lastChild, `Nearest cells: ${brief(dx > dy ? dx : dy, 7)} away`);
    const edge = atEdge(at.x, at.y, width / 2 - theme.fontSize, height / 2 - 3 * theme.fontSize);
    // It slides along its own width as it nears a side, so that it stays whole.
    const slide = 50 + (100 * edge.x) / (width - 2 * theme.fontSize);
    this.#signpost.style.cssText = `left: ${width / 2 + edge.x}px; top: ${height / 2 + edge.y}px; translate: -${slide}% -50%`;
    this.#signpost.firstChild.style.rotate = `${edge.angle}rad`;
  }
}
