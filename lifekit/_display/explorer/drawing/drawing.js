// The row of drawing tools. It gives the pointer to the tool in hand, and sends that tool's edits.

import { element, iconButton, setPressed, textButton } from "../controls/dom.js";
import { addCursor, offerCursor } from "./cursor.js";
import { DraftList } from "./drafts.js";
import { beginStroke } from "./pen.js";
import { RuleField, withoutGrid } from "./rules.js";
import { SavingStatus } from "./saving.js";
import { asSent, Selection } from "./selection.js";
import { Stamp } from "./stamp.js";
import { Transfer } from "./transfer.js";

const DRAWABLE = 3; // pixels to a cell
const REPLACING = ["paste", "upload", "restore", "rule"]; // edits that may put the cells elsewhere
const SLIP = 6; // pixels that a click may move

export class Drawing {
  #explorer;
  #tool = "pencil"; // or "move", "select" or "stamp"
  #menusFilled = false;
  #meansToDraw = false; // whether a tool or the grid has been clicked since time last moved

  constructor(explorer, open) {
    this.open = open;
    this.notices = explorer.notices;
    this.player = explorer.player;
    this.#explorer = explorer;
    this.stamp = new Stamp(this);
    this.selection = new Selection(this);
    this.transfer = new Transfer(explorer, this);
    this.drafts = new DraftList(this);
    this.saving = new SavingStatus(this);
    this.rule = new RuleField((text) => this.#setRule(text));
    this.node = this.#buildRow();
    this.bars = [this.stamp.controls, this.selection.controls];
    this.dialogs = [this.transfer.textBox, this.drafts.node];

    for (const board of explorer.boards) {
      board.overlays.push(
        (painter, at) => this.selection.paint(board, painter, at),
        (painter, at) => this.stamp.paint(board, painter, at),
      );
      addCursor(board, explorer, (point) => this.#useAt(board, point));
    }
    const { player } = explorer;
    let shown = null;
    player.on("shared", ({ saving }) => this.saving.show(saving));
    player.on("frame", ({ generation }) => {
      if (generation !== shown) this.#letGo();
      shown = generation;
    });
    player.on("command", () => {
      this.#meansToDraw = false;
      this.#letGo();
    });
  }

  #buildRow() {
    const tool = (name, tip, id) => iconButton(name, tip, id, () => this.choose(id));
    const pencilTip =
      "Click or drag to draw. Start on a live cell to erase. Shift-drag moves the grid. " +
      "Enter gives you a cursor for the keys.";
    this.tools = {
      pencil: tool("Pencil", pencilTip, "pencil"),
      select: tool("Select", "Drag around cells, to move, copy or delete them (S)", "select"),
      move: tool("Move", "Drag to move the grid", "move"),
    };
    const editor = (name, tip, kind) => iconButton(name, tip, kind, () => this.edit({ kind }));
    this.undoButton = editor("Undo", "Undo the last edit (Ctrl+Z)", "undo");
    this.redoButton = editor("Redo", "Redo what was undone (Ctrl+Y)", "redo");
    const clear = editor("Clear", "Erase every cell", "clear");
    const history = [this.drafts.button, this.undoButton, this.redoButton, clear];
    return element(
      "div",
      "lk-tools",
      { role: "group", "aria-label": "Drawing tools", hidden: "" },
      element("div", "lk-group", ...Object.values(this.tools), this.stamp.menu),
      this.transfer.node,
      this.rule.node,
      element("div", "lk-group lk-last", ...history),
    );
  }

  async setOpen(open) {
    this.open = open;
    this.node.hidden = !open;
    for (const board of this.#explorer.boards) offerCursor(board, open);
    if (!open && this.#explorer.active.cursor) this.#explorer.focus();
    for (const dialog of this.dialogs) dialog.hidden = true;
    this.choose("pencil");
    if (!open || this.#menusFilled) return;
    this.#menusFilled = true;
    const choices = await this.query({ kind: "choices" });
    this.#menusFilled = Boolean(choices);
    if (!choices) return;
    this.stamp.fill(choices.stamps);
    this.rule.fill(choices.rules);
  }

  /** What every request tells the kernel. */
  describe() {
    return { drawing: this.open, selection: asSent(this.selection.held ?? this.stamp.lifted) };
  }

  update() {
    const { player, active, root } = this.#explorer;
    if (this.selection.held?.board !== active) this.selection.clear();
    for (const [id, node] of Object.entries(this.tools)) setPressed(node, this.#tool === id);
    this.undoButton.disabled = !player.shared.undoable;
    this.redoButton.disabled = !player.shared.redoable;
    this.rule.node.hidden = Boolean(player.shared.using);
    this.rule.show(active.run.rule);
    root.dataset.tool = this.open ? this.#tool : "move";
  }

  /** Show one of the dialogs over the boards, or with null none. */
  showDialog(shown) {
    if (!shown && !this.#explorer.active.cursor) this.#explorer.focus();
    for (const dialog of this.dialogs) dialog.hidden = dialog !== shown;
  }

  /** Put away a dialog, the selection, the stamp or the cursor. Return whether there was one. */
  escape() {
    if (this.dialogs.some((dialog) => !dialog.hidden)) this.showDialog(null);
    else if (this.selection.held) this.selection.clear();
    else if (this.#tool === "stamp") this.choose("pencil");
    else if (this.#explorer.active.cursor) this.#explorer.focus();
    else return false;
    return true;
  }

  // Tools

  choose(tool) {
    this.#meansToDraw = true;
    this.#setTool(tool);
  }

  /** Select cells that an edit has moved, unless she has gone on to something else. */
  reselect(held) {
    if (this.#tool === "select" && this.#meansToDraw) this.selection.select(held);
  }

  /** What to say of a pattern that is made for this rule, if that isn't the board's. */
  ruleWarning(rule) {
    const { active, player } = this.#explorer;
    if (player.shared.using || rule === withoutGrid(active.run.rule)) return "";
    return `This pattern is made for the rule ${rule}.`;
  }

  /** The pointer has gone down on a board. Return a stroke, or null to let it move the grid. */
  begin(board, point) {
    const { root, player, notices } = this.#explorer;
    if (!this.open || this.#tool === "move") return null;
    if (this.#tool === "pencil" && board.scale < DRAWABLE) {
      notices.hint("Zoom in to draw: the cells are too small to hit.");
      return null;
    }
    // In the middle of a run, an edit would end that run, and a click may be meant only to bring
    // the keys here. At its start there is nothing to lose.
    const atStart = !player.playing && player.frame.generation === player.shared.first;
    const deliberate = this.#meansToDraw && root.matches(":focus-within");
    if (atStart || deliberate || this.#tool === "select") return this.#beginStroke(board, point);
    return this.#beginStrokeIfDragged(board, point);
  }

  /** Enter has been pressed at the cursor. That places the stamp, or else switches the cell. */
  #useAt(board, point) {
    if (this.#tool !== "stamp") this.choose("pencil");
    this.#beginStroke(board, point).end();
  }

  #beginStroke(board, point) {
    this.#explorer.player.pause();
    board.hold();
    if (this.#tool === "select") return this.selection.begin(board, point);
    if (this.#tool === "stamp") return this.stamp.begin(board, point);
    return beginStroke(board, point, (request) => this.edit(request));
  }

  #beginStrokeIfDragged(board, point) {
    let stroke = null;
    return {
      extend: (next) => {
        const dragged = Math.hypot(next.x - point.x, next.y - point.y) > SLIP;
        if (dragged) stroke ??= this.#beginStroke(board, point);
        stroke?.extend(next);
      },
      end: () => {
        if (stroke) return stroke.end();
        this.#meansToDraw = true;
        this.#explorer.focus();
        const hint = "Click again to draw. That starts a new run from what is on screen.";
        this.notices.hint(hint);
      },
      cancel: () => stroke?.cancel(),
    };
  }

  #setTool(tool) {
    this.#tool = tool;
    this.selection.clear();
    if (tool !== "stamp") this.stamp.putAway();
    this.repaint();
    this.update();
  }

  /** The cells are changing, so what was selected or picked up is no longer there. */
  #letGo() {
    this.selection.clear();
    if (this.stamp.lifted) this.#setTool("select");
  }

  repaint() {
    for (const board of this.#explorer.boards) board.repaint();
  }

  // Asking the kernel

  query(request) {
    const { player, active } = this.#explorer;
    return player.query({ ...request, panel: active.number });
  }

  async edit(request, buffers) {
    const { player, active, notices, view } = this.#explorer;
    notices.clear();
    const answered = player.edit({ ...request, panel: active.number }, buffers);
    this.#meansToDraw = true;
    const reply = await answered;
    const replaced = REPLACING.includes(request.kind) && !reply.error && reply.changed !== false;
    if (replaced) view.setMode("fit");
    if (reply.note) {
      const undo = textButton("Undo that", "Undo (Ctrl+Z)", () => this.edit({ kind: "undo" }));
      const actions = reply.changed ? [undo] : [];
      notices.hint(reply.note, { actions, lasting: request.kind === "rule" });
    }
    return reply;
  }

  restore(draft) {
    this.showDialog(null);
    this.edit({ kind: "restore", draft });
  }

  async #setRule(rule) {
    const explorer = this.#explorer;
    const { error } = await this.edit({ kind: "rule", rule });
    // Leaving the field for Play also sets the rule, and playing mustn't hide what went wrong.
    const still = `The rule is still ${explorer.active.run.rule}.`;
    if (error) explorer.notices.error(`${error} ${still}`, { lasting: true });
    else if (this.rule.node.contains(document.activeElement)) explorer.focus();
  }
}
