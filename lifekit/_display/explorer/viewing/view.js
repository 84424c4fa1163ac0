// What the explorer shows: its boards and its curve, and the controls that change no cell.

import { element, iconButton, labeledButton, setPressed } from "../controls/dom.js";
import { menu } from "../controls/menu.js";
import { brief } from "../controls/numbers.js";
import { Curve } from "../playing/curve.js";
import { Board } from "./board.js";
import { palette } from "./colors.js";
import { addGestures } from "./gestures.js";
import { Legend } from "./legend.js";
import { COUNTS_FROM } from "./paint.js";
import { readTheme, watchTheme } from "./theme.js";

const ZOOM_STEP = Math.SQRT2;
const COLORS = [
  [null, "Plain", "One color"],
  ["changes", "Changes", "Just born, survived and just died"],
  ["age", "Age", "For how many steps each cell has been alive"],
  ["trail", "Trail", "Every cell that has been alive"],
];

export class View {
  /** Keys that act once, and keys that repeat while they are held. */
  keys = {
    once: {
      f: () => this.setMode("fit"),
      a: () => {
        if (!this.#buttons.action.hidden) this.setMode("action");
      },
      t: () => this.setMode(this.#allIn("follow") ? "manual" : "follow"),
      0: () => {
        for (const board of this.#leaders) board.goToOrigin();
      },
      w: () => this.#set({ why: !this.#common.why }),
      n: () => {
        if (!this.#buttons.names.hidden) this.#set({ names: !this.#common.names });
      },
      c: () => this.#nextColor(),
    },
    repeating: { "+": () => this.#zoom(1), "=": () => this.#zoom(1), "-": () => this.#zoom(-1) },
  };

  #player;
  #common;
  #buttons;
  #root;
  #options;
  #live;
  #legend = new Legend();
  #signal;

  /** `panels` are those of the first frame. The view lives until `signal`. */
  constructor(player, panels, options, live, signal) {
    this.#signal = signal;
    this.#player = player;
    this.#options = options;
    this.#live = live;
    const { why, names, color, linked } = options;
    // What all boards have in common. It gains `theme`, `palettes` and `using`.
    this.#common = {
      why,
      names,
      color,
      linked,
      sideBySide: panels.length > 1,
      legend: this.#legend,
      changed: () => player.refresh(),
      annotated: () => this.#updateLegend(),
      canName: () => !this.#buttons.names.hidden && !player.playing,
      linkedWith: (board) => (this.#common.linked ? this.boards : [board]),
    };
    this.boards = panels.map(
      ({ mode }, i) => new Board(i, mode, options.keepCameras, this.#common),
    );
    this.curve = new Curve(player, this.#common);
    this.#build();
    player.on("shared", (shared) => this.#describeShared(shared));
    player.on("frame", (frame) => this.#show(frame));
    player.on("state", () => this.#update());
    // The Why button runs a student's function ahead, and would get stuck in it again.
    player.on("interrupt", () => {
      if (this.#common.using) this.#common.why = false;
    });
  }

  /** Makes `title`, `marks` and `cameras` for the header, and `node`, which holds the boards. */
  #build() {
    const { once, repeating } = this.keys;
    const buttons = {
      why: labeledButton(
        "Why",
        "Show neighbor counts, and who is born or dies next (W)",
        "why",
        once.w,
      ),
      fit: labeledButton("Fit", "Keep every cell in view (F)", "fit", once.f),
      action: labeledButton(
        "Action",
        "Frame the action, and let escaping spaceships go (A)",
        "action",
        once.a,
      ),
      follow: labeledButton("Follow", "Track the cells at this zoom (T)", "follow", once.t),
      names: labeledButton("Names", "Label the objects in view (N)", "check", once.n),
      linked: labeledButton("One camera", "Show the same place in every panel", "check", () =>
        this.#toggleLinked(),
      ),
      colors: COLORS.map(([color, name, tip]) =>
        labeledButton(name, `${tip} (C)`, "check", () => this.#set({ color })),
      ),
    };
    this.#buttons = buttons;
    buttons.linked.hidden = !this.#common.sideBySide;
    const colors = element("div", "lk-colors", element("span", "", "Color"), ...buttons.colors);
    colors.hidden = Boolean(this.#options.pictured);
    const items = [buttons.names, buttons.linked, colors];
    const more = menu("Show", "Names and colors", "show", items, this.#signal);
    more.hidden = colors.hidden && buttons.linked.hidden;
    this.marks = [buttons.why, more];
    this.cameras = [
      element("div", "lk-group lk-modes", buttons.fit, buttons.action, buttons.follow),
      element(
        "div",
        "lk-group",
        iconButton("Zoom out", "Zoom out (−, or the wheel)", "minus", repeating["-"]),
        iconButton("Zoom in", "Zoom in (+, or the wheel)", "plus", repeating["+"]),
        iconButton(
          "Where it began",
          "Go to the place where the pattern began (0)",
          "origin",
          once[0],
        ),
      ),
    ];
    const { boards } = this;
    const { length } = boards;
    this.node = element("div", "lk-boards", ...boards.map((board) => board.node));
    this.node.style.setProperty("--lk-columns", length === 4 ? 2 : Math.min(length, 3));
    this.node.style.setProperty("--lk-narrow-columns", length > 3 ? 2 : 1);
    boards.at(-1).annotations.foot.prepend(this.#legend.node);
    if (length === 1) {
      this.title = boards[0].caption;
      this.curve.key.replaceWith(boards[0].readout);
    } else {
      this.title = element("div", "lk-caption lk-label", "Side by side");
      for (const board of boards) {
        board.node.prepend(element("div", "lk-heading", board.caption, board.readout));
      }
    }
  }

  /** Come alive inside `root`. For `tool`, see gestures.js. */
  mount(root, tool) {
    const signal = this.#signal;
    this.#root = root;
    const parts = new Map([...this.boards, this.curve].map((part) => [part.canvas, part]));
    const observer = new ResizeObserver((entries) => {
      if (root.isConnected) this.#readTheme();
      for (const { target, contentRect } of entries) {
        parts.get(target).resize(contentRect.width, contentRect.height);
      }
    });
    for (const canvas of parts.keys()) observer.observe(canvas);
    for (const board of this.boards) addGestures(board, tool, signal);
    watchTheme(() => this.#repaint(), signal);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** What a request tells the source, given the frame that the next ones follow. */
  describe(frame, forFrames) {
    const { why, names, color, linked } = this.#common;
    return {
      why,
      names,
      color,
      linked,
      framed: this.boards.every((board) => board.framed),
      viewports: this.boards.map((board, i) => board.viewport(frame.panels[i], forFrames)),
    };
  }

  // Commands

  setMode(mode) {
    for (const board of this.boards) board.setMode(mode);
    this.#player.refresh();
  }

  /** The boards that have to be moved for all to move: one if they share a camera. */
  get #leaders() {
    const { boards } = this;
    return this.#common.linked ? [boards.find((board) => board.panel.box) ?? boards[0]] : boards;
  }

  #zoom(steps) {
    const boards = this.#allIn("follow") ? this.boards : this.#leaders;
    for (const board of boards) board.zoom(ZOOM_STEP ** steps);
  }

  #set(switches) {
    Object.assign(this.#common, switches);
    this.#repaint();
    this.#player.refresh();
  }

  #nextColor() {
    const next = COLORS.findIndex(([color]) => color === this.#common.color) + 1;
    if (!this.#options.pictured) this.#set({ color: COLORS[next % COLORS.length][0] });
  }

  #toggleLinked() {
    this.#common.linked = !this.#common.linked;
    this.setMode(["action", "follow"].find((mode) => this.#allIn(mode)) ?? "fit");
  }

  // Keeping the screen up to date

  #allIn(mode) {
    return this.boards.every((board) => board.mode === mode);
  }

  #describeShared(shared) {
    this.#common.using = shared.using;
    // Objects are told by running them under the rule, and a student's function may have another.
    this.#buttons.action.hidden = Boolean(shared.using);
    this.#buttons.names.hidden = Boolean(shared.using) || !this.#live;
    for (const board of this.boards) board.describe(shared.panels[board.number]);
    this.curve.describe(shared);
  }

  #show(frame) {
    for (const board of this.boards) board.show(frame.panels[board.number], frame.generation);
  }

  #update() {
    const buttons = this.#buttons;
    const common = this.#common;
    this.curve.paint();
    for (const board of this.boards) board.update();
    for (const name of ["why", "names", "linked"]) setPressed(buttons[name], common[name]);
    for (const mode of ["fit", "action", "follow"]) setPressed(buttons[mode], this.#allIn(mode));
    for (const [i, [color]] of COLORS.entries()) {
      setPressed(buttons.colors[i], color === common.color);
    }
    this.#updateLegend();
  }

  /** Fill in the legend, for what the boards show now. */
  #updateLegend() {
    const { boards } = this;
    const { why, names, theme, palettes } = this.#common;
    if (!theme || !boards.every((board) => board.panel)) return;
    const entries = [];
    const reasoned = boards.filter(({ panel }) => why && panel.detailed);
    if (reasoned.some(({ panel }) => panel.knowsNext)) {
      entries.push(["is born", theme.born, true], ["survives", theme.live], ["dies", theme.dying]);
    }
    const { color, since } = boards.find((board) => !reasoned.includes(board))?.panel ?? {};
    if (color) {
      const { labels, inks } = palettes[color];
      entries.push(...labels.map((label, kind) => [label, inks[kind]]));
      if (since) entries.push([`since generation ${brief(since)}`]);
    }
    if (why && !reasoned.some((board) => board.scale >= COUNTS_FROM)) {
      const stuck = boards.every(({ panel }) => panel.pictured);
      entries.push([stuck ? "This page has no counts here" : "Zoom in to see the counts"]);
    }
    if (names && boards.some((board) => board.annotations.crowded)) {
      entries.push(["Zoom in for more names"]);
    }
    if (this.#legend.show(entries)) for (const board of boards) board.repaint();
  }

  #readTheme() {
    const theme = readTheme(this.#root);
    const palettes = Object.entries(this.#options.kinds).map(([color, kinds]) => [
      color,
      palette(kinds, theme),
    ]);
    Object.assign(this.#common, { theme, palettes: Object.fromEntries(palettes) });
  }

  #repaint() {
    if (!this.#root.isConnected) return;
    this.#readTheme();
    for (const part of [...this.boards, this.curve]) part.paint();
  }
}
