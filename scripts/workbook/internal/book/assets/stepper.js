// Shows one frame of a stepper at a time. The page holds them all.
"use strict";
for (const stepper of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".stepper"))) {
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...stepper.querySelectorAll(selector)]);
  const frames = all(".frame");
  const stops = all(".stops button");
  const moves = all("[data-move]");
  let current = 0;

  /** @param {number} wanted */
  function show(wanted) {
    current = Math.max(0, Math.min(frames.length - 1, wanted));
    frames.forEach((frame, i) => frame.classList.toggle("current", i === current));
    stops.forEach((stop, i) => (stop.ariaCurrent = i === current ? "step" : null));
    for (const button of moves) button.ariaDisabled = String(!frames[current + Number(button.dataset.move)]);
    const { lit = "", next = "" } = frames[current].dataset;
    for (const node of all("[data-node]")) {
      node.classList.toggle("lit", lit.split(" ").includes(node.dataset.node ?? ""));
      node.classList.toggle("due", next.split(" ").includes(node.dataset.node ?? ""));
    }
  }

  /** @param {number} wanted */
  function go(wanted) {
    show(wanted);
    all(".said")[0].textContent = frames[current].querySelector(".note")?.textContent ?? "";
  }

  stops.forEach((stop, i) => stop.addEventListener("click", () => go(i)));
  for (const button of moves) button.addEventListener("click", () => go(current + Number(button.dataset.move)));
  stepper.tabIndex = -1; // a click anywhere in it gives it the arrow keys
  stepper.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(current + move);
  });
  show(0);
}
