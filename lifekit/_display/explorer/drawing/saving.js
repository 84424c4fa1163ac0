// What is said about saving: whether the file has the last edit, and which draft is on offer.

import { element, setText } from "../controls/dom.js";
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
    const { file, saved, problem, offer } = saving;
    const unsaved = problem ? "Not saved in" : "Edits will be saved in";
    setText(this.status, file ? `${saved ? "Saved in" : unsaved} ${file}` : "");
    this.status.classList.toggle("lk-unsaved", Boolean(problem) && !saved);

    if (!problem) this.#problem.hide();
    else if (problem !== this.#before.problem) this.#problem.show(problem, { error: true });

    if (!offer) this.#offer.hide();
    else if (offer.draft !== this.#before.offer?.draft) this.#showOffer(offer, file);
    this.#before = saving;
  }

  #showOffer({ draft, what, fromFile }, file) {
    const text = fromFile
      ? `Something else had put ${what} in ${file}, which your edit replaced.`
      : `Your last drawing here had ${what}.`;
    const drawing = this.#drawing;
    const choose = () => {
      this.#offer.hide();
      drawing.drafts.show();
    };
    const actions = [
      { name: "Bring it back", tip: "Put it on the board", act: () => drawing.restore(draft) },
      { name: "Earlier drawings", tip: "Choose by picture", act: choose },
    ];
    this.#offer.show(text, { actions });
  }
}
