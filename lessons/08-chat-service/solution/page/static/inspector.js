import { failureOf, getJSON, threadURL } from "./api.js";
import { byID, el, newestOnly, refill } from "./dom.js";
import { light, nodeName } from "./graph.js";
import { panels } from "./panels.js";
import { WAITING } from "./types.js";

/** @import { Detail, Step } from "./types.js" */
/** @typedef {{label: string, when?: (step: Detail) => boolean, onClick: (step: Detail) => void}} StepButton */

const turnChoice = byID("turn", HTMLSelectElement);
const beginList = newestOnly();
const beginDetail = newestOnly();

/** @type {StepButton[]} */
export const stepButtons = [];

let thread = "";
let running = false;
/** @type {Step[][]} */
let turns = [];
/** @type {number | null} */
let chosen = null; // a checkpoint; null follows the newest
/** @type {Detail | null} */
let detail = null;
let tab = "Diff";

export function startInspector() {
  const names = Object.keys(panels);
  const tabs = names.map((name) => el("button", { id: `tab-${name.toLowerCase()}`, type: "button", role: "tab", onclick: () => openTab(name) }, name));
  /** @param {string} name */
  const openTab = (name) => {
    tab = name;
    tabs.forEach((button, i) => {
      button.ariaSelected = String(names[i] === tab);
      button.tabIndex = names[i] === tab ? 0 : -1;
    });
    byID("panel").ariaLabel = name;
    drawDetail();
  };
  byID("tabs").append(...tabs);
  onArrows(byID("tabs"), "ArrowLeft", "ArrowRight");
  onArrows(byID("steps"), "ArrowUp", "ArrowDown");
  turnChoice.onchange = () => choose(turns[turnChoice.selectedIndex][0].checkpoint);
  openTab(tab);
}

/**
 * Lets two keys move through a group of buttons, and press the one they reach.
 * @param {HTMLElement} group
 * @param {string} back
 * @param {string} forward
 */
function onArrows(group, back, forward) {
  group.onkeydown = (event) => {
    if (event.key !== back && event.key !== forward) return;
    event.preventDefault();
    const buttons = [...group.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button === document.activeElement);
    const next = buttons.at((at + (event.key === back ? -1 : 1)) % buttons.length);
    next?.focus();
    next?.click();
  };
}

/** Makes the inspector keep to the newest step again. */
export function followNewest() {
  chosen = null;
}

/**
 * Loads a thread's steps and shows them.
 * @param {string} id
 * @param {boolean} isRunning
 */
export async function drawInspector(id, isRunning) {
  const isNewest = beginList();
  running = byID("step-actions").hidden = isRunning;
  if (id !== thread) {
    [thread, turns, detail] = [id, [], null];
    choose(null);
  }
  try {
    /** @type {Step[]} */
    const steps = await getJSON(threadURL(id, "steps"));
    if (!isNewest()) return;
    turns = [];
    for (const step of steps) {
      if (step.question || turns.length === 0) turns.push([]);
      turns[turns.length - 1].push(step);
    }
    byID("inspector-note").textContent = steps.length > 0 ? "" : "Send a message, and its steps will appear here.";
    turnChoice.replaceChildren(...turns.map((turn, i) => el("option", {}, `Turn ${i + 1}: ${turn[0].summary}`)));
    await choose(chosen);
  } catch (error) {
    if (isNewest()) byID("inspector-note").textContent = failureOf(error).message;
  }
}

/** @param {number | null} checkpoint */
async function choose(checkpoint) {
  const isNewest = beginDetail();
  const steps = turns.flat();
  chosen = checkpoint;
  const step = steps.find((s) => s.checkpoint === chosen) ?? steps.findLast((s) => s.checkpoint !== WAITING);
  const turn = turns.findIndex((t) => !!step && t.includes(step));
  turnChoice.hidden = !step;
  turnChoice.selectedIndex = turn;
  refill(byID("steps"), (turns[turn] ?? []).map((s, i) => stepItem(s, i, s === step)));
  light("chosen", step?.nodes ?? []);
  if (!step) return drawDetail();
  if (step.checkpoint !== WAITING && step.checkpoint === detail?.checkpoint && step.time === detail.time) return; // a saved step never changes
  try {
    /** @type {Detail} */
    const loaded = await getJSON(threadURL(thread, `steps/${step.checkpoint}`));
    if (!isNewest()) return;
    detail = loaded;
    drawDetail();
  } catch (error) {
    if (isNewest()) byID("inspector-note").textContent = failureOf(error).message;
  }
}

/**
 * @param {Step} step
 * @param {number} i
 * @param {boolean} isChosen
 */
function stepItem({ checkpoint, nodes, summary }, i, isChosen) {
  const waiting = running ? "running…" : "not finished";
  const names = [...new Set(nodes)].map((node) => {
    const times = nodes.filter((other) => other === node).length;
    return times > 1 ? `${nodeName(node)} ×${times}` : nodeName(node);
  });
  return el("li", {}, el("button", { type: "button", ariaCurrent: String(isChosen), tabIndex: isChosen ? 0 : -1, onclick: () => choose(checkpoint) },
    el("span", { className: "number" }, String(i)),
    el("span", { className: "nodes" }, names.join(", ") || "fork"),
    el("span", { className: "hint", title: summary }, checkpoint === WAITING ? waiting : summary)));
}

function drawDetail() {
  const shown = detail;
  byID("step").hidden = !shown;
  if (!shown) return;
  byID("panel").replaceChildren(...panels[tab](shown));
  byID("step-actions").replaceChildren(...stepButtons
    .filter(({ when }) => shown.checkpoint !== WAITING && (when?.(shown) ?? true))
    .map(({ label, onClick }) => el("button", { type: "button", onclick: () => onClick(shown) }, label)));
}
