// Building elements. Text always goes in as text, never as markup.

const ICONS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M7.5 6h2.5v12H7.5zM14 6h2.5v12H14z",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  reset: "M6.5 6v12M18 6.5v11L10 12z",
  pencil: "M4.5 19.5l1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  why: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1",
  fit: "M4 9V5h4M16 5h4v4M20 15v4h-4M8 19H4v-4M10 10h4v4h-4z",
  follow: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 3v5M12 16v5M3 12h5M16 12h5",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  expand: "M14 4.5h5.5V10M19.5 4.5L14 10M10 19.5H4.5V14M4.5 19.5L10 14",
  move: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  turn: "M19 13a7 7 0 1 1-7-7h5M14.5 3l3 3-3 3",
  flip: "M12 4v16M8.5 7.5v9H3.5zM15.5 7.5v9h5z",
  paste: "M9 5H6v15h12V5h-3M9 3.5h6V7H9zM9 12h6M9 16h4",
  upload: "M12 15V4M8 8l4-4 4 4M5 15v4.5h14V15",
  undo: "M8.5 5l-4 4 4 4M4.5 9H14a5 5 0 0 1 0 10h-4",
  redo: "M15.5 5l4 4-4 4M19.5 9H10a5 5 0 0 0 0 10h4",
  copy: "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
  select:
    "M4.5 7.5v-3h3M10.5 4.5h3M16.5 4.5h3v3M19.5 10.5v3M19.5 16.5v3h-3M13.5 19.5h-3M7.5 19.5h-3v-3M4.5 13.5v-3",
  clear: "M5 7h14M9.5 7V4.5h5V7M7 7l1 13h8l1-13",
  drafts: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4.5 9M4.5 4.5V9H9M12 8v4.3l2.8 1.7",
  show: "M2.5 12c2.2-4 5.4-6 9.5-6s7.3 2 9.5 6c-2.2 4-5.4 6-9.5 6s-7.3-2-9.5-6zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  action: "M13.5 3L6 13.5h5L10.5 21 18 10.5h-5z",
  origin: "M4 11.5L12 4.5l8 7M6.5 10v9.5h11V10",
  check: "M5.5 12.5l4.5 4.5 8.5-9.5",
  arrow: "M4.5 12h15M13.5 6l6 6-6 6",
  close: "M7 7l10 10M17 7L7 17",
};

/** `element("div", "lk-row", { role: "group" }, child, "text")`; the attributes are optional. */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg
    .appendChild(document.createElementNS(svg.namespaceURI, "path"))
    .setAttribute("d", ICONS[name]);
  return svg;
}

/** A control's accessible name and tooltip, as attributes. */
export function named(name, tip) {
  return { "aria-label": name, title: tip };
}

function buttonOf(name, tip, action, ...content) {
  const node = element("button", "lk-button", { type: "button", ...named(name, tip) }, ...content);
  node.addEventListener("click", () => action());
  return node;
}

export function textButton(name, tip, action) {
  return buttonOf(name, tip, action, element("span", "", name));
}

export function iconButton(name, tip, symbol, action) {
  return buttonOf(name, tip, action, icon(symbol));
}

/** Its word is left out where there is little room. */
export function labeledButton(name, tip, symbol, action) {
  return buttonOf(name, tip, action, icon(symbol), element("span", "lk-word", name));
}

export function optionGroup(label, entries) {
  const options = entries.map(([text, value]) => element("option", "", { value }, text));
  return element("optgroup", "", { label }, ...options);
}

/** Call `commit(text)` on Enter, or when the field is left with something new typed in it. */
export function onCommit(field, commit) {
  let typed = false;
  const done = () => {
    typed = false;
    commit(field.value);
  };
  field.addEventListener("input", () => (typed = true));
  field.addEventListener("blur", () => {
    // Switching to another window also blurs the field, and she may not have finished typing.
    if (typed && document.hasFocus()) done();
  });
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") done();
    else if (key === "Escape") typed = false;
  });
}

/** Setting `node.hidden` restyles the node, even to what it was. */
export function setHidden(node, hidden) {
  node.toggleAttribute("hidden", hidden);
}

export function setPressed(node, pressed) {
  node.setAttribute("aria-pressed", String(pressed));
}

export function setText(node, text) {
  if (node.textContent === text) return;
  if (node.firstChild && text) node.firstChild.data = text;
  else node.textContent = text;
}

/** Give a canvas one pixel for each of the screen's, and return its context. */
export function fullResolutionContext(canvas, width, height, options) {
  const across = Math.round(width * devicePixelRatio);
  const down = Math.round(height * devicePixelRatio);
  if (canvas.width !== across || canvas.height !== down) {
    canvas.width = across;
    canvas.height = down;
  }
  return canvas.getContext("2d", options);
}
