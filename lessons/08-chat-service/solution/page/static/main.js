import { failureOf, getJSON, newID, threadURL } from "./api.js";
import { focusComposer, giveBack, limitComposer, setRunning, startComposer } from "./composer.js";
import { announce, drawConversation, drawDraft, scrollToEnd } from "./conversation.js";
import { byID, el, newestOnly } from "./dom.js";
import { drawGraph, light } from "./graph.js";
import { drawInspector, followNewest, startInspector, stepButtons } from "./inspector.js";
import { startPanes, uncover } from "./panes.js";
import { Run } from "./run.js";
import { drawThreads, linkTo, threadInAddress } from "./threads.js";

/** @import { Notice } from "./conversation.js" */
/** @import { StepButton } from "./inspector.js" */
/** @import { PageMessage, Setup, View } from "./types.js" */

/**
 * What the page knows of one thread. The server's view is the truth, and the rest
 * is what is happening to it now. A run goes on while another thread is shown.
 * @typedef {{id: string, view?: View, unsaved: PageMessage[], cards: HTMLElement[],
 *   run?: Run, notice?: Notice, unloaded?: Notice}} Chat
 * @typedef {(thread: string, view: View) => Promise<HTMLElement | null>} CardMaker
 */

/** @type {Map<string, Chat>} */
const chats = new Map();
/** @type {CardMaker[]} */
const cardMakers = [];
const beginRefresh = newestOnly();
let isSetUp = false;
let current = chatInAddress();

function chatInAddress() {
  const id = threadInAddress() || newID();
  history.replaceState(null, "", linkTo(id)); // so that a reload comes back here
  const chat = chats.get(id) ?? { id, unsaved: [], cards: [] };
  chats.set(id, chat);
  return chat;
}

function draw() {
  const { view, unsaved, run, cards } = current;
  const messages = [...(view?.messages ?? []), ...unsaved];
  const notice = run ? undefined : current.notice ?? current.unloaded ?? unfinished(current);
  drawConversation({ messages, welcome: !!view && messages.length === 0 && !notice, run, notice, cards });
  setRunning(!!run);
  light("running", run?.nodes ?? []);
  const title = messages[0]?.content.slice(0, 80) || (messages.length > 0 ? "Untitled" : "New thread");
  byID("title").textContent = title;
  document.title = `${title} · Forecaster`;
}

/**
 * Sending a turn's message again finishes the turn.
 * @param {Chat} chat
 * @returns {Notice | undefined}
 */
function unfinished(chat) {
  const asked = chat.view?.messages.findLast((m) => m.role === "user");
  if (!asked || chat.view?.finished || chat.cards.length > 0) return undefined;
  return { text: "This turn was not finished.", error: false, retry: () => ask(chat, [asked]) };
}

/**
 * Loads a thread again. If it is the one shown, so is all that stands around it.
 * @param {Chat} chat
 * @param {() => void} [beforeDrawing]
 */
async function refresh(chat, beforeDrawing) {
  const isNewest = chat === current ? beginRefresh() : () => true;
  try {
    if (!isSetUp) await setUp();
    /** @type {View} */
    const view = await getJSON(threadURL(chat.id, "view"));
    const cards = await Promise.all(cardMakers.map((make) => make(chat.id, view)));
    if (isNewest()) {
      const saved = new Set(view.messages.map((m) => m.id));
      chat.view = view;
      chat.cards = chat.run && !beforeDrawing ? [] : cards.filter((card) => card !== null);
      chat.unsaved = chat.unsaved.filter((m) => !saved.has(m.id));
      chat.unloaded = undefined;
    }
  } catch (error) {
    chat.unloaded = { text: failureOf(error).message, error: true, retry: () => refresh(chat) };
  }
  beforeDrawing?.();
  if (chat === current) draw();
  await Promise.all([drawThreads(current.id), drawInspector(current.id, !!current.run)]);
}

/**
 * Posts body, and shows the events that come back as a turn of chat.
 * @param {Chat} chat
 * @param {string} path
 * @param {unknown} body
 */
async function stream(chat, path, body) {
  if (chat.run) return;
  const run = new Run();
  [chat.run, chat.notice, chat.cards] = [run, undefined, []];
  followNewest();
  draw();
  scrollToEnd();
  focusComposer();
  announce("Sent.");
  let steps = 0;
  const failure = await run.play(path, body, (name) => {
    if (chat !== current) return;
    drawDraft(run);
    if (name !== "step") return;
    light("running", run.nodes);
    if (steps++ === 0) refresh(chat); // the input is saved, and a fork has changed the past
    else drawInspector(chat.id, true);
  });
  await refresh(chat, () => {
    chat.run = undefined;
    // Once a turn has begun it is in the thread, and all that is left is to finish it.
    const retry = (run.begun && unfinished(chat)?.retry) || (() => stream(chat, path, body));
    const refused = failure && !run.begun && ["bad_message", "too_large"].includes(failure.kind) && chat === current && chat.unsaved.length > 0;
    if (refused) chat.unsaved.splice(0).reverse().forEach((m) => giveBack(m, failure.message));
    else if (failure) chat.notice = { text: failure.message, error: true, retry };
    else if (run.stopped && (!chat.view?.finished || chat.unsaved.length > 0)) chat.notice = { text: "Stopped.", error: false, retry };
    else if (chat === current) announce(chat.cards.length > 0 ? "Waiting for you." : chat.view?.messages.at(-1)?.content ?? "");
  });
}

/**
 * The thread has the history, so only messages that it may lack are sent.
 * @param {Chat} chat
 * @param {PageMessage[]} messages
 */
function ask(chat, messages) {
  return stream(chat, "/api/chat", { thread_id: chat.id, messages });
}

/** What an extension's main.js is given. docs/service.md describes it. */
const extensionAPI = {
  el,
  getJSON,
  threadURL,
  thread: () => current.id,
  refresh: () => refresh(current),
  /** @type {(path: string, body: unknown) => Promise<void>} */
  stream: (path, body) => stream(current, path, body),
  /** @type {(make: CardMaker) => void} */
  addCard: (make) => void cardMakers.push(make),
  /** @type {(button: StepButton) => void} */
  addStepButton: (button) => void stepButtons.push(button),
};

/** @typedef {typeof extensionAPI} Page */

/** @type {Promise<void> | undefined} */
let extended;

async function setUp() {
  /** @type {Setup} */
  const setup = await getJSON("/api/setup");
  drawGraph(setup.links);
  limitComposer(setup.max_request_bytes);
  const extension = "/extension/main.js";
  if (setup.extension) await (extended ??= import(extension).then((module) => module.default(extensionAPI)));
  isSetUp = true;
}

async function open() {
  const chat = (current = chatInAddress());
  draw();
  focusComposer();
  await refresh(chat);
  if (chat === current) scrollToEnd();
}

startPanes();
startInspector();
startComposer({
  send(message) {
    current.unsaved.push(message);
    ask(current, [...current.unsaved]);
  },
  stop: () => current.run?.stop(),
});
byID("new-thread").onclick = () => {
  uncover();
  location.hash = linkTo(newID());
};
addEventListener("hashchange", open);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing && !uncover()) current.run?.stop();
});
open();
