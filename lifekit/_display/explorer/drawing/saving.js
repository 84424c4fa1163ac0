// What is said about saving: whether the file has the last edit, and which draft is on offer.

import { element, setText, textButton } from "../controls/dom.js";
import { Notice } from "../controls/notices.js";

export class SavingStatus {
  status = element("span", "lk-saved");

  #drawing;
  #offer = new Notice("note");
  #problem = new Notice("note");
  #before = {};

  constructor(drawing) {
    this.#drawing = drawing;
    this.#offer.node.classList.add("lk-offer");
    this.notices = [this.#offer.node, this.#problem.node];
  }

  /** Show a `Saving` of messages.py. A notice that was dismissed stays away until it changes. */
  show(saving) {
    const { status, problem, offer } = saving;
    setText(this.status, status);
    this.status.classList.toggle("lk-unsaved", Boolean(problem));

    if (!problem) this.#problem.hide();
    else if (problem !== this.#before.problem) this.#problem.show(problem, { error: true });

    if (!offer) this.#offer.hide();
    else if (offer.draft !== this.#before.offer?.draft) this.#showOffer(offer);
    this.#before = saving;
  }

  #showOffer({ draft, words, what }) {
    const drawing = this.#drawing;
    const choose = () => {
      this.#offer.hide();
      drawing.drafts.show();
    };
    const actions = [
      textButton("Bring it back", "Put it on the board", () => drawing.restore(draft)),
      textButton("Earlier drawings", "Choose by picture", choose),
    ];
    this.#offer.show(`${words} ${what}.`, { actions });
  }
}
