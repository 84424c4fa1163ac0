// The keyboard. Keys work only while the explorer has the focus, and JupyterLab then doesn't see
// them: there, a stray X would cut the cell. Shift+Enter, Ctrl+S and the like pass through.

const TYPING = "input:not([type=range]), textarea, select";
const SLIDER = ".lk-slider";
const PLACES = { Equal: "=", Minus: "-", Space: " " };

/** A key's name. Where the layout gives no Latin character, that of its place on a US keyboard. */
function keyOf({ key, code }) {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  if (/^[A-Z]\w+$/.test(key) && !["Dead", "Process", "Unidentified"].includes(key)) return key;
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? PLACES[code] ?? "?";
}

export function addKeys(explorer) {
  const { root, player, transport, drawing, view } = explorer;
  const repeating = {
    ArrowRight: () => player.step(1),
    ArrowLeft: () => player.step(-1),
    ArrowUp: () => transport.changeSpeed(1),
    ArrowDown: () => transport.changeSpeed(-1),
    ...view.keys.repeating,
  };
  const once = {
    " ": () => player.toggle(),
    Home: () => transport.reset(),
    ...view.keys.once,
    p: () => explorer.toggleFullScreen(),
    d: () => explorer.toggleDrawing(),
    s: () => {
      if (drawing?.open) drawing.choose("select");
    },
    Enter: () => {
      if (drawing?.open) explorer.active.stage.focus({ preventScroll: true });
    },
    r: () => drawing?.stamp.turn(),
    x: () => drawing?.stamp.flip(),
    Delete: () => drawing?.selection.delete(),
    Backspace: () => drawing?.selection.delete(),
  };
  const commands = {
    z: (shift) => drawing?.edit({ kind: shift ? "redo" : "undo" }),
    y: () => drawing?.edit({ kind: "redo" }),
    c: () => drawing?.transfer.copy(),
    x: () => drawing?.transfer.copy(true),
  };

  root.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    const key = keyOf(event);
    const command = ctrlKey || metaKey;
    const take = (action) => {
      event.preventDefault();
      event.stopPropagation();
      action?.(shiftKey);
    };
    if (key === "Escape") {
      if (drawing?.escape()) take();
      return;
    }
    if (key === "Tab" || altKey || (key === "Enter" && (command || shiftKey))) return;
    if (command && !(key in commands) && key !== "v") return;
    const textSelected = !getSelection().isCollapsed && root.contains(getSelection().anchorNode);
    // The browser does the right thing with these, as long as JupyterLab doesn't see them.
    const ownKey =
      target.matches(TYPING) ||
      (target.matches(SLIDER) && key.length > 1) ||
      (target.matches("button") && (key === " " || key === "Enter")) ||
      (command && (key === "v" || (key === "c" && textSelected)));
    if (ownKey) event.stopPropagation();
    else if (command) take(commands[key]);
    else if (key in repeating) take(() => repeating[key]());
    else if (key in once) take(event.repeat ? null : once[key]);
    else if (key.length === 1) take();
  });

  // After a click on a button, Space should play, not click that button again.
  root.addEventListener("mousedown", (event) => {
    event.stopPropagation();
    if (event.target.closest(`${TYPING}, ${SLIDER}, label, .lk-notice > span, pre`)) return;
    event.preventDefault();
    if (root.contains(getSelection().anchorNode)) getSelection().removeAllRanges();
    explorer.focus();
  });
  // And after a drag of a slider, the arrows should do what they did before.
  root.addEventListener("pointerup", ({ target }) => {
    if (target.matches(SLIDER)) explorer.focus();
  });
}
