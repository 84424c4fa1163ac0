// Messages: an error or a hint, and what is taking time. They lie over the curve, and so never
// cover a cell.

import { element, iconButton, setHidden, setText, textButton } from "./dom.js";
import { briefCounter } from "./numbers.js";

const WAITING = 1200; // ms without a reply, after which the wait is explained
const STUCK = 6000; // and after which the explanation gives the remedy

/** Why the explorer can't run in this browser, if it can't. */
export function unsupported() {
  if (globalThis.DecompressionStream && CanvasRenderingContext2D.prototype.roundRect) return null;
  return "This browser is too old for the explorer. Update it, or use a recent Firefox or Chrome.";
}

/** One message, with buttons for what can be done about it. */
export class Notice {
  #actions = element("div", "lk-group");

  constructor(role) {
    this.text = element("span", "", { role });
    const dismiss = iconButton("Dismiss", "Dismiss", "close", () => this.hide());
    this.node = element("div", "lk-notice", { hidden: "" }, this.text, this.#actions, dismiss);
  }

  /** The `actions` are buttons. */
  show(text, { error = false, actions = [] } = {}) {
    this.node.hidden = false;
    this.node.classList.toggle("lk-error", error);
    this.text.textContent = text;
    this.#actions.replaceChildren(...actions);
  }

  hide() {
    this.node.hidden = true;
    setText(this.text, "");
  }
}

export class Notices {
  #player;
  #message = new Notice("alert");
  #lasting = false;
  #timer = 0;

  constructor(player) {
    this.#player = player;
    this.progress = element("span", "", { role: "status" });
    this.stop = textButton("Stop", "Stop here (Space)", () => player.pause());
    this.working = element("div", "lk-notice lk-working", { hidden: "" }, this.progress, this.stop);
    this.nodes = [this.#message.node, this.working];
    player.on("command", () => {
      if (!this.#lasting) this.clear();
    });
    player.on("problem", (text) => this.error(text));
  }

  /** A `lasting` message stays when the player is given a command. */
  error(text, options) {
    this.hint(text, { ...options, error: true });
    const { node } = this.#message;
    if (node.closest(".lk-explorer:focus-within")) node.scrollIntoView({ block: "nearest" });
  }

  hint(text, options) {
    this.#lasting = Boolean(options?.lasting);
    this.#message.show(text, options);
  }

  clear() {
    this.#lasting = false;
    this.#message.hide();
  }

  update() {
    const { goal, waited, busy, source } = this.#player;
    let text = goal ? `Running to generation ${briefCounter(goal)}…` : "";
    if (waited > WAITING) text ||= "Waiting for the kernel…";
    if (waited > WAITING && source.kernel?.offline) {
      text =
        "The connection to Jupyter is lost, so nothing plays or is saved until it is back. " +
        "If Jupyter was stopped, start it again.";
    } else if (waited > STUCK) {
      text =
        "Still waiting. The kernel may be running a cell. The notebook's ■ button interrupts it.";
    }
    setText(this.progress, text);
    setHidden(this.working, !text);
    setHidden(this.stop, !goal);
    clearTimeout(this.#timer);
    if (busy) this.#timer = setTimeout(() => this.update(), 400);
  }
}
