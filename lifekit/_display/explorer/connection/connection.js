// The connection to a source of frames, usually the kernel, which may answer late, twice or never.
// A request is sent again, unchanged, until it is answered or withdrawn. requests.py knows it by
// its id, and carries it out only once.

const FIRST_WAIT = 2000; // ms before a request is sent again, which doubles each time
const LONGEST_WAIT = 30_000;

export class Connection {
  #source;
  #onWithdrawnReply;
  #unanswered = new Set();
  #sent = 0;

  /** `onWithdrawnReply(reply)` gets the replies to requests that were withdrawn. */
  constructor(source, onWithdrawnReply) {
    this.#source = source;
    this.#onWithdrawnReply = onWithdrawnReply;
  }

  /** The calls that are unanswered, oldest first. Each is `{ request, since }`. */
  get unanswered() {
    return [...this.#unanswered];
  }

  /** Send a request, and call `answered(reply)` at most once. Return the call. */
  send(request, buffers, answered) {
    this.#sent += 1;
    const since = performance.now();
    const call = { request: { ...request, id: this.#sent }, buffers, answered, since };
    this.#unanswered.add(call);
    this.#attempt(call, FIRST_WAIT);
    return call;
  }

  withdraw(call) {
    clearTimeout(call.timer);
    this.#unanswered.delete(call);
  }

  /** Someone is at the controls, so send what is long overdue without waiting any longer. */
  resendOverdue() {
    for (const call of this.#unanswered) {
      if (performance.now() - call.tried > FIRST_WAIT) this.#attempt(call, FIRST_WAIT);
    }
  }

  async #attempt(call, wait) {
    clearTimeout(call.timer);
    call.tried = performance.now();
    call.timer = setTimeout(() => this.#attempt(call, Math.min(2 * wait, LONGEST_WAIT)), wait);
    const reply = await this.#source.ask(call.request, call.buffers);
    if (this.#unanswered.has(call)) {
      this.withdraw(call);
      call.done = true;
      call.answered(reply);
    } else if (!call.done) this.#onWithdrawnReply(reply);
  }
}
