// The whole explorer: a header, the boards, the curve and the transport, around one player.

import { element, iconButton, labeledButton, setPressed } from "./controls/dom.js";
import { Notices } from "./controls/notices.js";
import { Drawing } from "./drawing/drawing.js";
import { addKeys } from "./keys.js";
import { Player } from "./playing/player.js";
import { printout } from "./playing/printout.js";
import { Transport } from "./playing/transport.js";
import { View } from "./viewing/view.js";

export class Explorer {
  #closing = new AbortController();

  /** `source` answers the player. Only a `live` one can edit. */
  constructor({ source, opening, options, live }) {
    const { signal } = this.#closing;
    const player = new Player(source, (frame, forFrames) => ({
      ...this.view.describe(frame, forFrames),
      ...this.drawing?.describe(),
    }));
    this.player = player;
    this.view = new View(player, opening.frames[0].panels, options, live, signal);
    this.boards = this.view.boards;
    this.active = this.boards[0];
    this.notices = new Notices(player);
    this.transport = new Transport(player, options.speed, (text) => this.notices.error(text));
    this.drawing = live ? new Drawing(this, options.drawing) : null;
    this.#build(live);

    player.on("state", () => this.#update());
    addKeys(this);
    this.#watchVisibility(signal);
    for (const board of this.boards) {
      board.canvas.addEventListener("pointerdown", () => this.#activate(board));
      board.stage.addEventListener("focus", () => this.#activate(board));
      // After a stamp is chosen, R and X should turn it, not choose another from the menu.
      board.canvas.addEventListener("pointerenter", () => {
        if (document.activeElement === this.drawing?.stamp.menu) this.focus();
      });
    }
    this.drawing?.transfer.mount(this.root, signal);
    this.view.mount(this.root, (board, point) => this.drawing?.begin(board, point));
    player.open(opening);
    this.drawing?.setOpen(this.drawing.open);
    this.#activate(this.active);
  }

  #build(live) {
    const buttons = {
      draw: labeledButton(
        "Draw",
        "Draw, stamp or paste cells, or change the rule (D)",
        "pencil",
        () => this.toggleDrawing(),
      ),
      screen: iconButton("Full screen", "Full screen, for a projector (P)", "expand", () =>
        this.toggleFullScreen(),
      ),
    };
    this.buttons = buttons;
    buttons.draw.hidden = !live;
    const { view } = this;
    const header = element(
      "div",
      "lk-header",
      view.title,
      element("div", "lk-group lk-last", buttons.draw, ...view.marks),
      ...view.cameras,
      element("div", "lk-group", buttons.screen),
    );
    const invitation = "Click or drag to draw, then press Play";
    this.active.annotations.foot.append(element("div", "lk-chip lk-invitation", invitation));
    const { drawing } = this;
    if (drawing) this.transport.node.lastChild.before(drawing.saving.status);
    const overlays = element("div", "lk-overlays", ...(drawing?.dialogs ?? []));
    const aboutDrawing = drawing ? [...drawing.bars, ...drawing.saving.notices] : [];
    view.curve.area.append(element("div", "lk-messages", ...aboutDrawing, ...this.notices.nodes));
    this.root = element(
      "div",
      `lk-explorer tex2jax_ignore mathjax_ignore${this.boards.length > 1 ? " lk-several" : ""}`,
      { tabindex: 0, role: "group", "aria-label": "Game of Life explorer" },
      header,
      this.drawing?.node ?? "",
      element("div", "lk-middle", view.node, overlays),
      printout(this.player),
      element("div", "lk-time", view.curve.node, this.transport.scrubber),
      this.transport.node,
    );
  }

  /** Out of sight, the player rests. That also covers an output that is dropped without notice. */
  #watchVisibility(signal) {
    const observer = new IntersectionObserver((entries) => {
      this.player.setVisible(entries.at(-1).isIntersecting);
    });
    observer.observe(this.root);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  // Commands

  focus() {
    this.root.focus({ preventScroll: true });
  }

  toggleDrawing() {
    this.drawing?.setOpen(!this.drawing.open);
    this.player.refresh();
  }

  toggleFullScreen() {
    if (document.fullscreenElement === this.root) document.exitFullscreen();
    else {
      const refused = () => this.notices.hint("This browser doesn't allow full screen here.");
      (this.root.requestFullscreen?.() ?? Promise.reject()).catch(refused);
    }
  }

  close() {
    this.#closing.abort();
    this.player.close();
  }

  // Keeping the screen up to date

  #update() {
    const { buttons, boards, player, root } = this;
    setPressed(buttons.draw, Boolean(this.drawing?.open));
    setPressed(buttons.screen, document.fullscreenElement === root);
    root.classList.toggle("lk-blank", boards.length === 1 && !this.active.panel.box);
    const activity = player.busy ? "busy" : "idle";
    root.dataset.state = player.playing ? "playing" : activity;
    this.transport.update();
    this.notices.update();
    this.drawing?.update();
  }

  #activate(active) {
    this.active = active;
    for (const board of this.boards) board.node.classList.toggle("lk-active", board === active);
    this.#update();
  }
}
