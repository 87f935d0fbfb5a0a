// Shows the learner's progress, which workbook read serves. It asks twice a
// second while the page is in sight, so an open tab holds no connection.
"use strict";
{
  /**
   * @typedef {object} Exercise as in reader/progress.go
   * @property {string} id
   * @property {number} lesson
   * @property {string} title
   * @property {string} url
   * @property {string} compare
   * @property {"todo" | "failed" | "broken" | "unavailable" | "passed"} status
   * @property {string} label the status in words
   * @property {string} advice
   * @property {boolean} counts whether it is part of the total
   * @property {boolean} done
   * @property {string} [failure] plain text
   * @property {string[]} [hints] those seen so far, as HTML
   * @property {number} hintCount
   */
  /** @typedef {{exercises: Exercise[], current: string, saves: number, notice: string}} Progress */

  const root = new URL(document.documentElement.dataset.root ?? "", location.href);
  const notice = /** @type {HTMLElement} */ (document.getElementById("book-notice"));
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   * @param {(Node | string)[]} children
   */
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  /** @param {string} path */
  async function post(path) {
    await fetch(new URL(`api/exercises/${path}`, root), { method: "POST" }).catch(() => {}); // refresh reports it
    await refresh();
  }

  /**
   * Fills an exercise's place in the text, and returns what keeps it up to date.
   * @param {HTMLElement} place
   * @returns {(exercise: Exercise) => void}
   */
  function workPanel(place) {
    const id = place.dataset.work;
    const words = make("span", { role: "status" });
    const compare = make("a", { className: "button" }, "Compare with the reference");
    const check = make("button", { className: "button", onclick: () => post(`${id}/check`) }, "Check");
    const failure = make("pre", { className: "failure", tabIndex: 0 });
    const result = make("div", { className: "result" });
    const header = make("header", {}, words, check);
    const hints = make("div", {});
    const nextHint = make("button", { className: "button next-hint" });
    let asked = 0;
    nextHint.onclick = () => {
      asked = hints.children.length + 1;
      post(`${id}/hints/${asked}`);
    };
    result.append(header);
    place.append(result, hints, nextHint);

    return (exercise) => {
      result.dataset.status = exercise.status;
      if (words.textContent !== `${exercise.label} ${exercise.advice}`) {
        words.replaceChildren(make("strong", {}, exercise.label), ` ${exercise.advice}`);
      }
      compare.href = new URL(exercise.compare, root).href;
      if (exercise.status !== "passed") compare.remove();
      else if (!compare.isConnected) check.before(compare);
      if (failure.textContent !== exercise.failure) failure.textContent = exercise.failure ?? "";
      if (!exercise.failure) failure.remove();
      else if (!failure.isConnected) header.after(failure);

      for (const html of (exercise.hints ?? []).slice(hints.children.length)) {
        const number = hints.children.length + 1;
        const summary = make("summary", {}, `Hint ${number}`);
        const hint = make("details", { className: "hint", open: number === asked }, summary, make("div", { innerHTML: html }));
        hints.append(hint);
        if (hint.open) summary.focus({ preventScroll: true });
        dispatchEvent(new Event("content-added"));
      }
      nextHint.textContent = `Show hint ${hints.children.length + 1} of ${exercise.hintCount}`;
      if (hints.children.length >= exercise.hintCount) nextHint.remove();
    };
  }

  const panels = new Map(all("[data-work]").map((place) => [place.dataset.work, workPanel(place)]));

  /** @param {Progress} progress */
  function show({ exercises, current }) {
    for (const exercise of exercises) {
      panels.get(exercise.id)?.(exercise);
      for (const element of all(`[data-status-of="${exercise.id}"]`)) {
        Object.assign(element.dataset, { status: exercise.status, label: exercise.label });
      }
    }
    const counted = exercises.filter((exercise) => exercise.counts);
    /** @param {string | undefined} number */
    const inLesson = (number) => counted.filter((exercise) => exercise.lesson === Number(number));
    /** @param {Exercise[]} some */
    const tally = (some) => `${some.filter((exercise) => exercise.done).length} of ${some.length}`;

    for (const element of all("[data-lesson]")) {
      const own = inLesson(element.dataset.lesson);
      element.dataset.state = own.some((exercise) => exercise.id === current) ? "current" : "";
      if (own.length > 0 && own.every((exercise) => exercise.done)) element.dataset.state = "done";
    }
    for (const element of all("[data-dots-of]")) {
      const own = inLesson(element.dataset.dotsOf);
      const dots = own.map((exercise) => {
        const dot = make("i", { title: `${exercise.id} ${exercise.title}: ${exercise.label}` });
        dot.dataset.status = exercise.done ? "passed" : exercise.status;
        return dot;
      });
      element.replaceChildren(...dots, make("span", {}, own.length > 0 ? tally(own) : ""));
    }
    all("#book-total")[0]?.replaceChildren(`${tally(counted)} exercises done`);
    const next = exercises.find((exercise) => exercise.id === current);
    const begin = document.getElementById("book-begin");
    if (next && begin && counted.some((exercise) => exercise.done)) {
      Object.assign(begin, { href: new URL(next.url, root).href, textContent: `Continue with ${next.id}: ${next.title}` });
    }
  }

  /** On a page that shows a file, shows it as it is after a save. */
  async function reloadFile() {
    const shown = document.querySelector("[data-file]");
    if (!shown) return;
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const fresh = page.querySelector("[data-file]");
    if (fresh) shown.replaceWith(fresh);
    dispatchEvent(new Event("content-added"));
  }

  let last = "";
  /** @type {number | undefined} */
  let saves;

  async function refresh() {
    try {
      const response = await fetch(new URL(`api/progress?detail=${[...panels.keys()].join(",")}`, root));
      const text = await response.text();
      if (text === last) return;
      last = text;
      if (!response.ok) {
        notice.textContent = text;
        return;
      }
      /** @type {Progress} */
      const progress = JSON.parse(text);
      notice.textContent = progress.notice;
      show(progress);
      if (saves !== undefined && saves !== progress.saves) await reloadFile();
      saves = progress.saves;
    } catch {
      if (last !== "stopped") notice.textContent = "The book has stopped. To see your progress again, run ./workbook read.";
      last = "stopped";
    }
  }

  async function keepFresh() {
    if (!document.hidden) await refresh();
    setTimeout(keepFresh, 500);
  }

  // The panels take up room above the anchor that the address names, so go there again.
  refresh().then(() => {
    const isNewVisit = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]).type === "navigate";
    if (isNewVisit) document.querySelector(":target")?.scrollIntoView();
    setTimeout(keepFresh, 500);
  });
  document.addEventListener("visibilitychange", refresh);
}
