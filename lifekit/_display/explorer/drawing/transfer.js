// Patterns that come and go as text or files: cut, copy, paste, upload and drop.
//
// Pasted cells become the stamp, to be placed among the others. A pattern replaces the board only
// when that is asked for, or when it comes from elsewhere and the board is empty.

import { element, labeledButton, named, textButton } from "../controls/dom.js";

const LARGEST_UPLOAD = 8_000_000; // bytes; Jupyter drops the connection on messages past 10 MiB

function sameButForSpacing(text, other) {
  return text.replace(/\s/g, "") === other.replace(/\s/g, "");
}

export class Transfer {
  #explorer;
  #drawing;
  #copying = null; // a promise of the text that is on its way to the clipboard
  #lastCopied = "";

  constructor(explorer, drawing) {
    this.#explorer = explorer;
    this.#drawing = drawing;
    this.node = this.#buildButtons();
    this.textBox = this.#buildTextBox();
  }

  #buildButtons() {
    const file = element("input", "", {
      type: "file",
      hidden: "",
      ...named("Pattern file", "A pattern file"),
    });
    file.addEventListener("change", async () => {
      if (file.files[0]) await this.#upload(file.files[0]);
      file.value = "";
    });
    const copyTip = "Copy the cells as text that any Life program reads (Ctrl+C)";
    const pasteTip = "Paste a pattern: an RLE, a drawing, or any other format (Ctrl+V)";
    return element(
      "div",
      "lk-group",
      labeledButton("Copy RLE", copyTip, "copy", () => this.copy()),
      labeledButton("Paste", pasteTip, "paste", () => this.#pasteClipboard()),
      labeledButton("Upload", "Open a pattern file", "upload", () => file.click()),
      file,
    );
  }

  #buildTextBox() {
    this.text = element("textarea", "lk-field", {
      ...named("Pattern text", "An RLE, a drawing, or any other format"),
      placeholder: "Paste a pattern here, such as\n\nx = 3, y = 3\nbo$2bo$3o!",
      spellcheck: false,
    });
    const cancel = textButton("Cancel", "Leave the cells as they are", () =>
      this.#drawing.showDialog(null),
    );
    const paste = textButton("Paste this", "Paste this pattern", () =>
      this.#paste(this.text.value),
    );
    paste.classList.add("lk-primary");
    const buttons = element("div", "lk-group", cancel, paste);
    return element("div", "lk-dialog lk-text-box", { hidden: "" }, this.text, buttons);
  }

  /** Take a pattern that is pasted with the keyboard, or a file that is dropped. */
  mount(root, signal) {
    const take = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    const paste = (event) => {
      const text = event.clipboardData.getData("text/plain");
      const focused = document.activeElement;
      if (!root.contains(focused) || focused.matches("input, textarea")) return;
      take(event);
      this.#paste(text);
    };
    document.addEventListener("paste", paste, { capture: true, signal });
    root.addEventListener("dragover", (event) => {
      if (event.dataTransfer.types.includes("Files")) take(event);
    });
    root.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      take(event);
      this.#upload(event.dataTransfer.files[0]);
    });
  }

  /** Copy the selection, or else every cell. With `erase`, the selection is cut. */
  async copy(erase = false) {
    const { selection, notices } = this.#drawing;
    if (erase && !selection.held) return notices.hint("To cut cells, first select them.");
    // The kernel writes the text, so a quick Ctrl+V can come before the clipboard has it.
    const copying = this.#copy(erase ? selection.held : undefined);
    this.#copying = copying;
    await copying;
    if (this.#copying === copying) this.#copying = null;
  }

  async #copy(toErase) {
    const { selection, notices } = this.#drawing;
    const copied = await this.#drawing.query({ kind: "copy" });
    if (!copied) return null;
    const { text, what } = copied;
    // The selection may have changed while the kernel was busy.
    const cuts = selection.held === toErase;
    if (cuts) await selection.delete();
    this.#lastCopied = text;
    try {
      await navigator.clipboard.writeText(text);
      notices.hint(
        cuts ? `Cut ${what}. Paste lets you place them.` : `Copied ${what} as RLE text.`,
      );
    } catch {
      // A page without https has no clipboard, and Safari allows none after a wait.
      this.#showTextBox();
      notices.hint("Press Ctrl+C to copy this text, or paste it here with the button.");
    }
    return text;
  }

  /** The box stands in for the clipboard, so it begins with what was copied last. */
  #showTextBox() {
    this.text.value = this.#lastCopied;
    this.#drawing.showDialog(this.textBox);
    this.text.focus();
    this.text.select();
  }

  async #pasteClipboard() {
    const text = (await this.#copying) ?? (await navigator.clipboard?.readText().catch(() => ""));
    if (text) await this.#paste(text);
    else this.#showTextBox();
  }

  async #paste(onClipboard) {
    const text = (await this.#copying) ?? onClipboard;
    if (!text) return;
    const isBlank = !this.#explorer.active.panel.box;
    if (isBlank && !sameButForSpacing(text, this.#lastCopied)) await this.#replaceWith(text);
    else await this.#place(text);
  }

  async #place(text) {
    const { notices } = this.#explorer;
    const pasted = this.#fits(text) && (await this.#drawing.query({ kind: "read", text }));
    if (!pasted) return;
    this.#drawing.showDialog(null);
    const tip = "Replace the cells and the rule with this pattern";
    const replace = textButton("Replace the board", tip, () => this.#replaceWith(text));
    if (!pasted.cells) {
      notices.hint(`A pattern of ${pasted.what} is too big to place.`, { actions: [replace] });
      return;
    }
    if (!this.#drawing.open) this.#explorer.toggleDrawing();
    this.#drawing.stamp.menu.value = "";
    this.#drawing.stamp.take(pasted);
    const sentences = [
      `Click to place ${pasted.what}.`,
      this.#drawing.ruleWarning(pasted.rule),
      pasted.note,
    ];
    const actions = sameButForSpacing(text, this.#lastCopied) ? [] : [replace];
    notices.hint(sentences.filter(Boolean).join(" "), { actions });
  }

  async #replaceWith(text) {
    if (!this.#fits(text)) return;
    const { error } = await this.#drawing.edit({ kind: "paste", text });
    if (error) return;
    this.#drawing.showDialog(null);
    this.#drawing.choose("pencil");
  }

  async #upload(file) {
    if (!this.#fits(file)) return;
    await this.#drawing.edit({ kind: "upload" }, [await file.arrayBuffer()]);
  }

  /** Whether a file or a text can be sent. A text is escaped twice on its way. */
  #fits(content) {
    const sent = content instanceof File ? content : JSON.stringify(JSON.stringify(content));
    if (new Blob([sent]).size <= LARGEST_UPLOAD) return true;
    this.#explorer.notices.error(
      `That is more than the ${LARGEST_UPLOAD / 1e6} MB that can be sent this way. ` +
        "Compress it as a .gz file, or save it as .mc, and choose Upload.",
    );
    return false;
  }
}
