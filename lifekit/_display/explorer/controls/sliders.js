// The two kinds of slider that the transport can use.

import { intSliderView } from "../connection/jupyter.js";
import { element } from "./dom.js";

/** The browser's own, for a page without Jupyter. */
export function plainSlider() {
  const node = element("input", "lk-slider", { type: "range", min: 0 });
  return {
    node,
    describe(name, tip) {
      node.setAttribute("aria-label", name);
      node.title = tip;
    },
    set(value, max, text) {
      node.max = max;
      node.value = value;
      node.setAttribute("aria-valuetext", text);
    },
    listen: (callback) => node.addEventListener("input", () => callback(node.valueAsNumber)),
  };
}

/** A view of an ipywidgets IntSlider. */
export async function widgetSlider(parentModel, reference) {
  const slider = await intSliderView(parentModel, reference);
  const { node } = slider;
  node.classList.add("lk-slider");
  // The slider rewrites its handle's attributes as it moves, so these are put back each time.
  const attributes = {};
  const labelHandle = () => {
    const handle = node.querySelector("[role=slider]");
    for (const [name, value] of Object.entries(attributes)) {
      if (handle.getAttribute(name) !== value) handle.setAttribute(name, value);
    }
  };
  return {
    node,
    describe(name, tip) {
      attributes["aria-label"] = name;
      attributes.title = tip;
      node.title = tip;
      labelHandle();
    },
    set(value, max, text) {
      slider.set(value, max);
      attributes["aria-valuetext"] = text;
      labelHandle();
    },
    listen: slider.onDrag,
    close: slider.close,
  };
}
