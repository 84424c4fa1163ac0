// The controls of time: play and step, the generation, and the speed.

import { element, icon, iconButton, named, onCommit, setText } from "../controls/dom.js";
import { brief, briefCounter, grouped, parseCount } from "../controls/numbers.js";

const SPEEDS = [1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 300, 600, 3000, 6000, 60000];
const DECIMAL = new Intl.NumberFormat("en-US");
const MOST_POSITIONS = 1_000_000_000n; // positions of the slider

/** `moved(position)` is called as the handle is dragged. */
function slider(name, tip, moved) {
  const node = element("input", "lk-slider", { type: "range", min: 0, ...named(name, tip) });
  node.addEventListener("input", () => moved(node.valueAsNumber));
  return node;
}

function setSlider(node, position, last, text) {
  node.max = last;
  node.value = position;
  node.setAttribute("aria-valuetext", text);
}

export class Transport {
  #player;
  #speeds;
  #playing = null;

  constructor(player, fps, showError) {
    this.#player = player;
    this.#speeds = [...new Set([...SPEEDS, fps])].sort((a, b) => a - b);
    player.speed = fps;

    this.play = iconButton("Play", "", "play", () => player.toggle());
    this.play.classList.add("lk-play");
    const buttons = element(
      "div",
      "lk-group",
      iconButton("Reset", "Back to the start (Home)", "reset", () => this.reset()),
      iconButton("Step back", "Step back (←)", "back", () => player.step(-1)),
      this.play,
      iconButton("Step forward", "Step forward (→)", "forward", () => player.step(1)),
    );

    const tip = "Type a generation, such as 1000000 or 10^12, and press Enter";
    this.field = element("input", "lk-field", {
      ...named("Go to generation", tip),
      spellcheck: false,
    });
    this.field.addEventListener("focus", () => {
      if (player.playing) player.pause();
      this.field.value = grouped(player.frame.generation);
      this.#fitField();
      this.field.select();
    });
    // Left to itself, WebKit puts a caret where the click lands, and 7 typed after 1 makes 17.
    this.field.addEventListener("mousedown", (event) => {
      if (document.activeElement === this.field) return;
      event.preventDefault();
      this.field.focus();
    });
    this.field.addEventListener("input", () => this.#fitField());
    onCommit(this.field, (text) => {
      const generation = parseCount(text);
      const advice = "A generation is a whole number, such as 1000000 or 10^12.";
      if (generation === null) return showError(advice);
      player.seek({ generation: String(generation) });
      if (document.activeElement !== this.field) return;
      this.field.closest(".lk-explorer").focus({ preventScroll: true });
    });
    this.field.addEventListener("blur", () => this.update());

    this.scrubber = slider("Generation", "Drag to any generation", (position) => {
      const step = (BigInt(position) * BigInt(player.shared.lastStep)) / this.#positions;
      player.seek({ sliderStep: String(step) });
    });
    this.speed = slider("Speed", "Steps a second (↑ and ↓)", (notch) => this.#setSpeed(notch));
    this.rate = element("span", "lk-rate");
    this.stride = element("span", "lk-stride");
    const speed = element(
      "div",
      "lk-speed",
      this.stride,
      element("span", "lk-word", "Speed"),
      this.speed,
      this.rate,
    );
    this.node = element(
      "div",
      "lk-transport",
      buttons,
      element("label", "lk-generation", element("span", "lk-word", "Generation"), this.field),
      speed,
    );
  }

  reset() {
    this.#player.seek({ sliderStep: "0", reset: true });
  }

  changeSpeed(notches) {
    const notch = this.#speeds.indexOf(this.#player.speed) + notches;
    if (notch in this.#speeds) this.#setSpeed(notch);
  }

  update() {
    const { frame, shared, target, playing, goal, speed, stride } = this.#player;
    if (document.activeElement !== this.field) {
      this.field.value = briefCounter(frame.generation, 16);
      this.#fitField();
    }
    // While the slider is dragged ahead of the frames, it is left where the hand has it.
    if (target?.sliderStep === undefined) {
      const positions = Number(this.#positions);
      const share = Math.min(frame.position / shared.lastPosition, 1);
      setSlider(this.scrubber, Math.round(share * positions), positions, brief(frame.generation));
    }
    const rate = `${DECIMAL.format(speed)}/s`;
    setText(this.rate, rate);
    setText(this.stride, stride > 1 ? `${grouped(stride)} ${shared.stepWord}s a frame` : "");
    setSlider(this.speed, this.#speeds.indexOf(speed), this.#speeds.length - 1, rate);
    this.#showPlaying(playing || Boolean(goal));
  }

  get #positions() {
    const end = BigInt(this.#player.shared.lastStep);
    return end < MOST_POSITIONS ? end : MOST_POSITIONS;
  }

  #setSpeed(notch) {
    this.#player.setSpeed(this.#speeds[notch]);
  }

  #fitField() {
    this.field.style.setProperty("--lk-length", this.field.value.length);
  }

  #showPlaying(playing) {
    if (playing === this.#playing) return;
    this.#playing = playing;
    const name = playing ? "Pause" : "Play";
    this.play.setAttribute("aria-label", name);
    this.play.title = `${name} (Space)`;
    this.play.replaceChildren(icon(name.toLowerCase()));
  }
}
