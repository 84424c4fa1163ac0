// The last lines that a student's function printed on its way to the generation on screen.

import { element, setText } from "../controls/dom.js";
import { grouped } from "../controls/numbers.js";

export function printout(player) {
  const node = element("pre", "lk-printout", {
    hidden: "",
    role: "log",
    "aria-label": "Printed",
    title: "What the function printed, after the generation that it was making",
  });
  player.on("frame", ({ printed = [] }) => {
    const width = grouped(printed.at(-1)?.[0] ?? "").length;
    const text = printed
      .map(([made, line]) => `${grouped(made).padStart(width)} │ ${line}`)
      .join("\n");
    if (text === node.textContent) return;
    node.hidden = !text;
    setText(node, text);
    node.scrollTop = node.scrollHeight;
  });
  return node;
}
