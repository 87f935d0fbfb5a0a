import { failureOf, postForEvents } from "./api.js";

/** @import { Failure } from "./api.js" */

/** One streamed request, and what it has said so far. */
export class Run {
  text = ""; // the tokens of the step in progress
  progress = "";
  /** @type {string[]} */
  nodes = []; // those that are running
  begun = false;
  #controller = new AbortController();

  /** The server cancels a run whose client leaves. */
  stop() {
    this.#controller.abort();
  }

  get stopped() {
    return this.#controller.signal.aborted;
  }

  /**
   * @param {string} path
   * @param {unknown} body
   * @param {(name: string) => void} changed is called after each event
   * @returns {Promise<Failure | null>}
   */
  async play(path, body, changed) {
    for (let attempt = 1; ; attempt++) {
      try {
        for await (const { name, data } of postForEvents(path, body, this.#controller.signal)) {
          this.#hear(name, data);
          changed(name);
        }
        return null;
      } catch (error) {
        if (this.stopped) return null;
        const failure = failureOf(error);
        // A run that was just stopped keeps its thread for a moment, while it saves.
        if (failure.kind !== "busy" || attempt === 4) return failure;
        await new Promise((resolve) => setTimeout(resolve, 150 * attempt));
      }
    }
  }

  /**
   * @param {string} name
   * @param {string} data
   */
  #hear(name, data) {
    this.begun = true;
    if (name === "token") this.text += JSON.parse(data).token;
    if (name === "progress") this.progress = JSON.parse(data).progress;
    if (name === "step") {
      this.nodes = JSON.parse(data).next;
      this.progress = "";
      if (this.nodes.length > 0) this.text = ""; // it was not the answer
    }
  }
}
