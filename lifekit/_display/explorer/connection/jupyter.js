// The private or undocumented parts of JupyterLab and ipywidgets that the connection uses. Other
// notebook programs lack some of them, and the explorer has to work without them.

/** What can be told of a widget's kernel. Where nothing can, it counts as running. */
export function kernelOf(model) {
  const kernel = model.widget_manager?.kernel;
  return {
    get gone() {
      return Boolean(kernel?.isDisposed) || kernel?.status === "dead";
    },
    get offline() {
      return (kernel?.connectionStatus ?? "connected") !== "connected";
    },
  };
}

/** Call `listener` when a widget loses its kernel to a restart. */
export function onKernelRestart(model, listener) {
  model.on("comm_live_update", listener);
}

/** Return a CSS rule that hides an element, and the output of a cell that it makes up. */
export function hideOutput(selector) {
  return `${selector}, .jp-OutputArea-child:has(> * > ${selector}) { display: none; }`;
}

/** Whether a widget's element lies in a VBox, a Tab or the like. */
export function isInBox(node) {
  return node.closest(".widget-container") !== null;
}

/** In a widget's notebook, put a MIME bundle in place of each output whose HTML has `marker`. */
export function replaceOutputs(model, marker, data) {
  const cells = model.widget_manager?.context?.model?.cells ?? [];
  for (const { outputs } of cells) {
    for (let i = 0; i < (outputs?.length ?? 0); i++) {
      const html = outputs.get(i).data["text/html"];
      if (typeof html === "string" && html.includes(marker) && html !== data["text/html"]) {
        outputs.set(i, { output_type: "display_data", data, metadata: {} });
      }
    }
  }
}
