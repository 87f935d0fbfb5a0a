import { byID, el } from "./dom.js";

/** @import { PageMessage } from "./types.js" */
/** @import { Run } from "./run.js" */
/** @typedef {{text: string, error: boolean, retry?: () => void}} Notice */

const scroller = byID("conversation");
const list = byID("messages");

/**
 * Bubbles are kept, so that a redraw disturbs no selection and loads no image again.
 * @type {Map<string, HTMLElement>}
 */
let bubbles = new Map();

/**
 * Follows the end of the conversation, unless the reader has scrolled up.
 * @param {() => void} change
 */
function following(change) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  change();
  if (atEnd) scrollToEnd();
}

export function scrollToEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

/**
 * @param {{messages: PageMessage[], welcome: boolean, run?: Run, notice?: Notice, cards: HTMLElement[]}} shown
 */
export function drawConversation({ messages, welcome, run, notice, cards }) {
  following(() => {
    byID("welcome").hidden = !welcome;
    bubbles = new Map(messages.map((m) => [m.id, bubbles.get(m.id) ?? bubble(m)]));
    [...bubbles.values()].forEach((item, i) => {
      if (list.children[i] !== item) list.insertBefore(item, list.children[i] ?? null);
    });
    while (list.children.length > bubbles.size) list.lastChild?.remove();

    drawDraft(run);
    byID("notice").hidden = !notice;
    byID("notice").classList.toggle("error", !!notice?.error);
    byID("notice-text").textContent = notice?.text ?? "";
    byID("retry").hidden = !notice?.retry;
    byID("retry").onclick = notice?.retry ?? null;
    byID("cards").replaceChildren(...cards.map((card) => el("div", { className: "card" }, card)));
  });
}

/** @param {Run | undefined} run */
export function drawDraft(run) {
  following(() => {
    byID("draft").hidden = !run;
    byID("draft-text").textContent = run?.text.trimStart() ?? "";
    const working = run?.nodes.length ? `Running ${[...new Set(run.nodes)].join(", ")}` : "Working";
    byID("draft-status").textContent = !run || run.text.trimStart() ? "" : `${run.progress || working}…`;
  });
}

/**
 * Tells a screen reader. Tokens are not announced: it would stammer through them.
 * @param {string} text
 */
export function announce(text) {
  byID("announcer").textContent = text;
}

/** @param {PageMessage} message */
function bubble({ role, content, html, attachments = [] }) {
  // html is the only markup that the page takes. The server made it safe.
  const text = html ? el("div", { className: "text", innerHTML: html }) : el("p", { className: "text plain" }, content);
  const speaker = el("span", { className: "unseen" }, role === "user" ? "You: " : "Forecaster: ");
  return el("li", { className: `message ${role}` }, speaker, ...attachments.map(attachment), text);
}

/**
 * An image on another host is a link. Loading it would tell that host about you.
 * @param {string} url
 */
function attachment(url) {
  const className = "attachment";
  if (url.startsWith("data:image/")) return el("img", { className, src: url, alt: "Attached image" });
  if (!/^https?:\/\//.test(url)) return el("span", { className }, url);
  return el("a", { className, href: url, target: "_blank", rel: "noopener noreferrer" }, url);
}
