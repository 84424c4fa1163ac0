// Drawing with the keyboard. A grid that has the focus has a cursor, which a screen reader follows.

import { element, setText } from "../controls/dom.js";
import { explain } from "../viewing/reasons.js";

const MOVES = {
  ArrowLeft: [-1n, 0n],
  ArrowRight: [1n, 0n],
  ArrowUp: [0n, -1n],
  ArrowDown: [0n, 1n],
};
const HOW = "The arrows move the cursor, Enter switches its cell, and Escape puts it away.";

/** Let Tab reach a grid, or not. In an application, a screen reader lets the arrows through. */
export function offerCursor({ stage }, offered) {
  stage.tabIndex = offered ? 0 : -1;
  stage.role = offered ? "application" : null;
  stage.ariaLabel = offered ? "Drawing grid" : null;
}

/** `use(point)` is called on Enter, with the cursor's place in pixels. */
export function addCursor(board, { player, notices }, use) {
  const { stage } = board;
  const spoken = element("div", "lk-spoken", { "aria-live": "polite", "aria-atomic": "true" });
  let last = null;
  const moveTo = (cell) => {
    last = cell;
    board.setCursor(cell);
  };
  stage.append(spoken);
  stage.addEventListener("focus", () => {
    moveTo(last && board.shows(last) ? last : board.center);
    notices.hint(HOW);
  });
  stage.addEventListener("blur", () => board.setCursor(null));
  stage.addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
    const plain = target === stage && !(ctrlKey || metaKey || altKey || shiftKey);
    if (!plain || !(key in MOVES || key === "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    const [dx, dy] = MOVES[key] ?? [0n, 0n];
    moveTo({ x: last.x + dx, y: last.y + dy });
    if (key === "Enter" && !event.repeat) use(board.pointAt(last));
  });
  board.overlays.push((painter) => {
    const { cursor, panel, run } = board;
    if (cursor)
      painter.outline([cursor.x, cursor.y, 1n, 1n], painter.theme.edge, { weight: 3, margin: 2 });
    // A cell that changes with every frame would never let a screen reader finish.
    const speaks = cursor && !player.playing;
    setText(spoken, speaks ? explain(cursor, panel, run, player.shared.using) : "");
  });
}
