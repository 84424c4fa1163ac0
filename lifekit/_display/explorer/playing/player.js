// The clock. It pulls frames from a source in small batches, and shows every one of them: when the
// source is slow, so is the playback. It is always in one state:
//
//   paused    asks only for a new view of the frame on screen, and for the rest of the curve
//   seeking   has a `target` to send, or has `sent` one. A long jump has a `goal`, and takes many.
//             Then it is paused, or with `resume` playing.
//   playing   keeps a `queue` of frames filled, until it has an `ending`: an error, or "" for none
//   closed    does nothing more
//
// A command enters a new state, and a reply counts only in the state that asked for it. There is
// one call for frames at a time, and none while an edit is unanswered. The source's `revision`
// goes up when it moves by itself or is edited: a reply from a later one replaces what is on
// screen, and one from an earlier one is dropped. connection.js gets every call answered.

import { Connection } from "../connection/connection.js";

const SCREEN_RATE = 60; // frames a second, past which generations are strided over
const BATCH_SECONDS = 0.2; // of playback, that one request asks for
const DUE_SOON = 4; // ms. A frame that is due so soon belongs to this refresh of the screen.
const CATCH_UP = 34; // ms of lateness, or two refreshes, that later frames make up for
const NUMBERS_INTERVAL = 40; // ms between updates of the numbers, which cost more than the picture

const paused = () => ({ name: "paused" });
const seeking = (target, resume = false) => ({ name: "seeking", target, resume });
const playing = () => ({
  name: "playing",
  queue: [],
  ending: null,
  pace: 0, // the ms that a frame takes, when the source can't keep up
  due: 0, // when the next frame should be shown
  updated: 0, // when the controls were last updated
});

/** Events: "frame", "shared", "state", "command", "interrupt" and "problem". */
export class Player extends EventTarget {
  frame = null;
  shared = null;
  speed = 10;

  #connection;
  #describe;
  #state = paused();
  #call = null; // for frames
  #revision = -1;
  #edits = 0; // how many have been sent
  #viewChanged = false; // since frames were last asked for
  #visible = true;
  #animation = 0;

  /** `describe(frame, forFrames)` tells the view, given the frame that the next ones follow. */
  constructor(source, describe) {
    super();
    this.source = source;
    this.#connection = new Connection(source, (reply) => {
      if (reply.interrupted) this.#fail(reply);
    });
    this.#describe = describe;
  }

  on(type, listener) {
    this.addEventListener(type, (event) => listener(event.detail));
  }

  get playing() {
    return this.#state.name === "playing" || Boolean(this.#state.resume);
  }

  /** The seek that is on its way. */
  get target() {
    return this.#state.target ?? this.#state.sent;
  }

  /** Where a long jump is heading. */
  get goal() {
    return this.#state.goal;
  }

  get stride() {
    return Math.ceil(this.speed / SCREEN_RATE);
  }

  /** Whether anything is still to come, besides the frames of playing. */
  get busy() {
    return this.#connection.unanswered.length > 0;
  }

  /** For how many ms someone has been waiting for the source. */
  get waited() {
    const calls = this.#connection.unanswered;
    // While paused, the call for frames only improves the picture, so nobody waits for it.
    const awaited = this.#state.name !== "paused" || calls.some((call) => call !== this.#call);
    return calls.length && awaited ? performance.now() - calls[0].since : 0;
  }

  // Commands

  /** Show a reply that may be out of date, and ask what the source has now. */
  open(reply) {
    this.#adopt({ ...reply, revision: -1 });
    this.refresh();
  }

  /** Take a reply that this player didn't ask for: Python has moved, or another view has. */
  notify(reply) {
    if (reply.revision > this.#revision) {
      if (reply.leads) this.pause(); // Another view has taken over.
      this.#adopt(reply);
      this.refresh();
    } else if (reply.leads && reply.generation !== this.frame.generation) {
      if (this.#visible && this.#state.name === "paused") this.refresh();
    }
  }

  /** Out of sight, it stops asking for frames to play and for the curve. In sight, it goes on. */
  setVisible(visible) {
    if (visible === this.#visible) return;
    this.#visible = visible;
    if (this.#state.name === "playing") this.#enter(playing());
    // Going out, this tells the source where playing has halted. Coming in, it catches up.
    if (visible || this.#state.name === "playing") this.refresh();
  }

  play() {
    if (this.playing) return;
    this.#command();
    // A saved page has a last frame, after which it plays from the start.
    const atEnd = this.frame.generation === this.source.last;
    if (this.#state.name === "seeking") this.#state.resume = true;
    else if (atEnd) this.#enter(seeking({ sliderStep: "0" }, true));
    else this.#enter(playing());
    this.#requestNext();
  }

  /** Stop, whether playing or jumping, and tell the source at once what is on screen. */
  pause() {
    if (!this.playing && !this.goal) return;
    this.#stop();
    this.refresh();
  }

  toggle() {
    if (this.playing || this.goal) this.pause();
    else this.play();
  }

  /** `target` has a `generation`, or a `sliderStep`, and may `reset` the range. */
  seek(target) {
    this.#command();
    // A slider that is dragged shows the frames that it passes.
    if (this.#state.name === "seeking" && !this.playing && !this.goal) this.#state.target = target;
    else this.#enter(seeking(target));
    this.#requestNext();
  }

  step(steps) {
    const target = this.goal ? null : this.#state.target;
    this.seek({ ...target, steps: (target?.steps ?? 0) + steps });
  }

  setSpeed(speed) {
    const { stride } = this;
    const state = this.#state;
    this.speed = speed;
    if (state.name === "playing") {
      state.due = Math.min(state.due, performance.now() + 1000 / speed);
      if (this.stride !== stride) this.#enter(playing());
    } else this.#viewChanged = true; // The source remembers the speed, for a reload.
    this.#requestNext();
  }

  refresh() {
    this.#viewChanged = true;
    this.#requestNext();
  }

  /** Change the pattern. It is sent at once, so that the next cell to run will see it. */
  edit(request, buffers) {
    this.#stop();
    this.#command();
    this.#edits += 1;
    return new Promise((resolve) => {
      this.#send({ ...request, edit: this.#edits }, { buffers }, (reply) => {
        if (reply.revision >= this.#revision) this.#adopt(reply);
        if (reply.error) this.#fail(reply);
        resolve(reply);
      });
      this.#requestNext();
    });
  }

  /** Ask for something other than frames, and return the answer, or nothing after a problem. */
  query(request) {
    return new Promise((resolve) => {
      this.#send(request, {}, (reply) => {
        if (reply.error) this.#emit("problem", reply.error);
        resolve(reply.answer);
      });
      this.#requestNext();
    });
  }

  close() {
    this.#enter({ name: "closed" });
    for (const call of this.#connection.unanswered) this.#connection.withdraw(call);
  }

  // States

  get #running() {
    return this.#state.name === "playing" && this.#visible;
  }

  #enter(state) {
    if (this.#state.name === "closed") return;
    cancelAnimationFrame(this.#animation);
    this.#state = state;
    if (this.#running) this.#animation = requestAnimationFrame((now) => this.#tick(now));
  }

  #command() {
    this.#connection.resendOverdue();
    this.#emit("command");
  }

  /** Pause, and wait no longer for frames. */
  #stop() {
    this.#enter(paused());
    if (this.#call) this.#connection.withdraw(this.#call);
    this.#call = null;
  }

  #fail({ error, interrupted }) {
    this.#enter(paused());
    if (interrupted) this.#emit("interrupt");
    this.#emit("problem", error);
    this.#emit("state");
  }

  /** Go to where the source has moved. */
  #adopt(reply) {
    if (!reply.frames.length) return;
    this.#revision = reply.revision;
    if (this.#state.name === "playing") this.#enter(playing());
    else if (this.goal) this.#enter(paused());
    this.#setShared(reply.shared);
    this.#show(reply.frames[0]);
  }

  // Calls

  /** Ask for whatever the state needs next. */
  #requestNext(updateControls = true) {
    const state = this.#state;
    if (!this.#call && !this.#connection.unanswered.some((call) => call.request.edit)) {
      if (state.name === "seeking") this.#seek(state);
      else if (this.#running) this.#fetch(state);
      else if (state.name !== "closed") this.#refreshOrChart();
    }
    if (updateControls) this.#emit("state");
  }

  #send(request, { after = this.frame, buffers = [] }, answered) {
    if (this.#state.name === "closed") return null;
    const { shared, frame } = this;
    const view = this.#describe(after, request.kind === "seek" || request.kind === "play");
    const shown = {
      revision: this.#revision,
      sharedVersion: shared.version,
      shown: frame.generation,
      speed: this.speed,
    };
    return this.#connection.send({ ...view, ...request, ...shown }, buffers, (reply) => {
      answered({ ...reply, shared: reply.shared ?? shared });
      this.#requestNext();
    });
  }

  /** Make the call for frames. `answered` gets the reply only if it still counts. */
  #ask(request, after, answered) {
    const state = this.#state;
    const revision = this.#revision;
    if (request.kind !== "chart") this.#viewChanged = false;
    this.#call = this.#send(request, { after }, (reply) => {
      this.#call = null;
      const sameRevision = reply.revision === revision;
      // A source that has moved meanwhile hasn't carried out the seek, so that is asked again.
      if (!sameRevision) state.target ??= state.sent;
      state.sent = null;
      if (reply.revision > this.#revision) {
        this.#adopt(reply);
        if (reply.error) this.#fail(reply);
      } else if (sameRevision && revision === this.#revision && state === this.#state) {
        this.#setShared(reply.shared);
        answered(reply);
      } else {
        // The source may have moved for a target that no longer holds.
        this.#viewChanged = true;
        if (reply.interrupted) this.#fail(reply);
        else if (state.name === "seeking" && !state.target && state === this.#state) this.#arrive();
      }
    });
  }

  #refreshOrChart() {
    const charting = this.shared.curvePending && this.#visible;
    if (!this.#viewChanged && !charting) return;
    const kind = this.#viewChanged ? "seek" : "chart";
    this.#ask({ kind }, this.frame, (reply) => {
      if (reply.frames.length) this.#show(reply.frames[0]);
      if (reply.error) this.#fail(reply);
    });
  }

  #seek(state) {
    state.sent = state.target;
    state.target = null;
    this.#ask({ kind: "seek", ...state.sent }, this.frame, (reply) => {
      if (reply.frames.length) this.#show(reply.frames[0]);
      if (reply.error) return this.#fail(reply);
      state.goal = state.target ? null : reply.goal;
      if (state.goal) state.target = { generation: state.goal };
      if (!state.target) this.#arrive();
    });
  }

  #arrive() {
    this.#enter(this.#state.resume ? playing() : paused());
  }

  #fetch(state) {
    const redraw = this.#viewChanged;
    // Jupyter redraws its status for every request, which at the screen's rate can cost a frame.
    const seconds = this.speed < SCREEN_RATE || redraw ? BATCH_SECONDS : 2 * BATCH_SECONDS;
    const batch = Math.ceil((this.speed / this.stride) * seconds);
    if (state.ending !== null || (!redraw && state.queue.length > 2 * batch)) return;
    // After a change of view, start again from the frame on screen, and play on meanwhile.
    const after = redraw ? this.frame : (state.queue.at(-1) ?? this.frame);
    const first = redraw ? 0 : 1;
    const count = redraw ? batch + 1 : batch;
    const request = { kind: "play", start: after.generation, first, count, stride: this.stride };
    const started = performance.now();
    this.#ask(request, after, (reply) => {
      const { frames, error, ended } = reply;
      const starved = frames.length && frames.length < count && !error && !state.queue.length;
      state.pace = starved ? (performance.now() - started) / frames.length : 0;
      state.ending = error ?? (ended ? "" : null);
      if (reply.interrupted) this.#emit("interrupt");
      const now = BigInt(this.frame.generation);
      const redrawn = redraw && frames.find((frame) => BigInt(frame.generation) === now);
      if (redrawn) this.#show(redrawn);
      if (redraw) state.queue = [];
      state.queue.push(...frames.filter((frame) => BigInt(frame.generation) > now));
    });
  }

  // The screen

  #tick(now) {
    const state = this.#state;
    this.#animation = requestAnimationFrame((time) => this.#tick(time));
    const interval = Math.max((1000 * this.stride) / this.speed, state.pace);
    if (now < state.due - DUE_SOON) return;
    if (state.queue.length) {
      state.due = Math.max(state.due + interval, now + interval - Math.min(interval, CATCH_UP));
      this.#show(state.queue.shift());
      const updateControls =
        this.speed < SCREEN_RATE || !state.queue.length || now > state.updated + NUMBERS_INTERVAL;
      if (updateControls) state.updated = now;
      this.#requestNext(updateControls);
    } else if (state.ending !== null) {
      this.pause();
      if (state.ending) this.#emit("problem", state.ending);
    }
  }

  #show(frame) {
    this.frame = frame;
    this.#emit("frame", frame);
  }

  #setShared(shared) {
    if (shared === this.shared) return;
    this.shared = shared;
    this.#emit("shared", shared);
  }

  #emit(type, detail) {
    if (this.#state.name !== "closed") this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
