// The explorer in a saved page, where the exported run answers its requests.

import { element } from "../controls/dom.js";
import { unsupported } from "../controls/notices.js";
import { Explorer } from "../explorer.js";
import { readExport } from "./exported.js";

export async function play(script) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = () => document.body.classList.toggle("lk-dark", dark.matches);
  dark.addEventListener("change", followSystem);
  followSystem();
  const asleep = document.querySelector(".lk-asleep");
  asleep.textContent = unsupported() ?? "Opening…";
  if (unsupported()) return;
  const { options: saved, buffers, note, pictured } = JSON.parse(script.textContent);
  const source = await readExport(buffers);
  const options = { ...saved, names: false, pictured };
  if (source.chosen) options.mode = "box";
  if (pictured) options.color = null;
  const opening = await source.opening(options);
  const explorer = new Explorer({ source, opening, options, live: false });
  if (note) explorer.root.append(element("div", "lk-note", note));
  asleep.replaceWith(explorer.root);
  explorer.focus();
}
