// A button that drops down a few switches, which keeps them out of a beginner's way.

import { element, labeledButton } from "./dom.js";

/** Return the node of a menu. A click anywhere closes it. */
export function menu(name, tip, symbol, items, signal) {
  const list = element("div", "lk-menu", { role: "group", "aria-label": name }, ...items);
  const opener = labeledButton(name, tip, symbol, () => setOpen(list.hidden));
  const node = element("div", "lk-dropdown", opener, list);
  function setOpen(open) {
    if (!open && list.contains(document.activeElement)) opener.focus();
    list.hidden = !open;
    opener.setAttribute("aria-expanded", String(open));
  }
  const onEscape = (event) => {
    if (event.key !== "Escape" || list.hidden) return;
    event.stopPropagation();
    setOpen(false);
  };
  const outside = (event) => {
    if (!event.composedPath().includes(node)) setOpen(false);
  };
  setOpen(false);
  list.addEventListener("click", () => setOpen(false));
  window.addEventListener("keydown", onEscape, { capture: true, signal });
  window.addEventListener("pointerdown", outside, { capture: true, signal });
  return node;
}
