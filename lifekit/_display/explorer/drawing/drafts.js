// The list of earlier drawings, from which one is chosen by its picture. drafts.py keeps them.

import { element, iconButton, labeledButton, named } from "../controls/dom.js";
import { paintSwatch } from "./swatch.js";

const PICTURE = 96; // pixels on a side, before the styles scale it
const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** The time of something today, and else its date. */
function when(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return (today ? TIME_OF_DAY : DAY).format(date);
}

export class DraftList {
  #drawing;
  #cards = element("div", "lk-cards");

  constructor(drawing) {
    this.#drawing = drawing;
    const tip = "Go back to an earlier drawing";
    this.button = labeledButton("Drafts", tip, "drafts", () => {
      if (this.node.hidden) this.show();
      else drawing.showDialog(null);
    });
    const close = iconButton("Close", "Close (Esc)", "close", () => drawing.showDialog(null));
    const title = element(
      "div",
      "lk-dialog-title",
      "Click a drawing to put it on the board",
      close,
    );
    const attributes = { hidden: "", role: "dialog", "aria-label": "Drafts" };
    this.node = element("div", "lk-dialog lk-drafts", attributes, title, this.#cards);
  }

  async show() {
    const answer = await this.#drawing.query({ kind: "drafts" });
    if (!answer) return;
    const own = answer.drafts.filter((draft) => draft.thisBoard);
    const others = answer.drafts.filter((draft) => !draft.thisBoard);
    this.#cards.replaceChildren();
    this.#drawing.showDialog(this.node);
    if (!own.length) this.#addLine("What you draw on this board will be kept here.");
    for (const draft of own) this.#addCard(draft);
    if (others.length) this.#addLine("From other boards");
    for (const draft of others) this.#addCard(draft);
  }

  #addLine(text) {
    this.#cards.append(element("div", "lk-cards-line", text));
  }

  #addCard({ draft, time, what, rules, pictures }) {
    const canvases = pictures.map(() => element("canvas", "lk-swatch"));
    const details = [...rules, ...(time ? [when(time)] : [])];
    const card = element(
      "button",
      "lk-card",
      { type: "button", ...named(what, [what, ...details].join(", ")) },
      element("div", "lk-group", ...canvases),
      element("b", "", what),
      ...details.map((text) => element("span", "", text)),
    );
    card.addEventListener("click", () => this.#drawing.restore(draft));
    this.#cards.append(card);
    for (const [panel, cells] of pictures.entries()) paintSwatch(canvases[panel], cells, PICTURE);
  }
}
