// The explorer in a notebook, where a kernel answers its requests. This is anywidget's entry point.

import { element } from "../controls/dom.js";
import { unsupported } from "../controls/notices.js";
import { Explorer } from "../explorer.js";
import { decodeReply } from "../viewing/frames.js";
import { hideOutput, isInBox, kernelOf, onKernelRestart, replaceOutputs } from "./jupyter.js";

const HEARTBEAT = 500; // ms between looks at the kernel

function unpack({ text, buffers }) {
  return decodeReply(JSON.parse(text), buffers);
}

/** The kernel, as one view's source of frames. Every view hears every reply. */
class KernelSource {
  #model;
  #view = Math.random().toString(36).slice(2);
  #waiting = new Map(); // by request id, the function that takes its reply
  #decoding = Promise.resolve(); // keeps the replies in order, since decoding takes a while

  /** `overhear(reply)` gets the replies to other views, and those that nobody asked for. */
  constructor(model, overhear) {
    this.#model = model;
    this.kernel = kernelOf(model);
    const hear = (packed) => {
      this.#decoding = this.#decoding.then(() => this.#hear(packed, overhear)).catch(console.error);
    };
    model.on("msg:custom", ({ text }, buffers) => hear({ text, buffers }));
    model.on("change:_opening", () => hear(model.get("_opening")));
  }

  ask(request, buffers) {
    const text = JSON.stringify({ ...request, view: this.#view });
    if (!this.kernel.gone) this.#model.send({ text }, undefined, buffers);
    return new Promise((resolve) => this.#waiting.set(request.id, resolve));
  }

  async #hear({ text, buffers }, overhear) {
    const reply = JSON.parse(text);
    if (reply.view === this.#view) {
      const decoded = await decodeReply(reply, buffers);
      this.#waiting.get(reply.id)?.(decoded);
      this.#waiting.delete(reply.id);
    } else {
      // Another view's frames are made for its own cameras, so they aren't worth decoding.
      const frames = reply.view ? [] : reply.frames;
      overhear(await decodeReply({ ...reply, frames }, buffers));
    }
  }
}

/** Keep the notebook's still pictures of this explorer up to date, whether or not it is in view. */
export function initialize({ model }) {
  const update = () => {
    const still = model.get("_still");
    if (still["text/html"]) replaceOutputs(model, model.get("_still_class"), still);
  };
  model.on("change:_still", update);
  update();
}

export async function render({ model, el }) {
  const say = (text) => el.replaceChildren(element("p", "lk-absent", text));
  if (unsupported()) return say(unsupported());
  let packed;
  let opening;
  // Python may move on while the first frame is being unpacked.
  while (packed !== model.get("_opening")) {
    packed = model.get("_opening");
    opening = await unpack(packed);
  }
  const { options } = opening;
  const source = new KernelSource(model, (reply) => explorer.player.notify(reply));
  const explorer = new Explorer({ source, opening, options, live: true });
  const still = `.${model.get("_still_class")}`;
  el.classList.add("lk-host");
  el.append(explorer.root, element("style", "", hideOutput(still)));

  const close = () => {
    clearInterval(heartbeat);
    explorer.close();
    el.replaceChildren();
  };
  // Without its kernel, the explorer gives way to the still picture, which says what to do.
  const stop = () => {
    close();
    const pictured = document.querySelector(still) && !isInBox(el);
    say(`The kernel has stopped. ${pictured ? "" : options.howToPlay}`);
  };
  const heartbeat = setInterval(() => {
    if (source.kernel.gone) stop();
  }, HEARTBEAT);
  onKernelRestart(model, stop);
  return close;
}
