import { byID } from "./dom.js";

// A side pane stands beside the chat if there is room, and otherwise opens over it.
const panes = [
  { pane: byID("threads"), toggle: byID("toggle-threads"), cramped: matchMedia("(max-width: 1100px)") },
  { pane: byID("inspector"), toggle: byID("toggle-inspector"), cramped: matchMedia("(max-width: 800px)") },
];

function covering() {
  return panes.find(({ pane, cramped }) => !pane.hidden && cramped.matches);
}

function draw() {
  const cover = covering();
  for (const { pane, toggle, cramped } of panes) {
    pane.classList.toggle("over", cramped.matches);
    pane.inert = !!cover && cover.pane !== pane;
    toggle.ariaExpanded = String(!pane.hidden);
  }
  byID("chat").inert = byID("skip").inert = !!cover;
}

/** Closes the pane that covers the chat, and says whether there was one. */
export function uncover() {
  const cover = covering();
  if (!cover) return false;
  cover.pane.hidden = true;
  draw();
  cover.toggle.focus();
  return true;
}

export function startPanes() {
  for (const { pane, toggle, cramped } of panes) {
    const close = /** @type {HTMLElement} */ (pane.querySelector(".close"));
    const fit = () => {
      pane.hidden = cramped.matches;
      draw();
    };
    cramped.onchange = fit;
    close.onclick = uncover;
    toggle.onclick = () => {
      pane.hidden = !pane.hidden;
      draw();
      close.focus(); // only a covering pane shows it
    };
    pane.hidden = cramped.matches;
  }
  draw();
  document.body.addEventListener("click", (event) => {
    if (event.target === document.body || (event.target instanceof Element && event.target.closest("#thread-list a"))) uncover();
  });
}
