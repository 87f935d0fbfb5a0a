import { call } from "./api.js";
import { byID, el, newestOnly, refill } from "./dom.js";

/** @import { Thread } from "./types.js" */

const begin = newestOnly();
const when = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
let pages = 1;

/** @param {string} thread */
export function linkTo(thread) {
  return `#${new URLSearchParams({ thread })}`;
}

/** The thread that the address names, if it names one. */
export function threadInAddress() {
  return new URLSearchParams(location.hash.slice(1)).get("thread");
}

/** @param {string} current */
export async function drawThreads(current) {
  const isNewest = begin();
  /** @type {Thread[]} */
  const threads = [];
  /** @type {string | undefined} */
  let next = "/api/threads";
  try {
    for (let page = 0; page < pages && next; page++) {
      const response = await call(next);
      threads.push(...(await response.json()));
      next = response.headers.get("Link")?.match(/<(.*)>/)?.[1];
    }
  } catch {
    if (isNewest()) byID("threads-note").textContent = "This list could not be loaded.";
    return;
  }
  if (!isNewest()) return;
  refill(byID("thread-list"), threads.map(({ id, title, updated_at }) =>
    el("li", {}, el("a", { href: linkTo(id), title, ariaCurrent: id === current ? "page" : null },
      el("span", {}, title || "Untitled"),
      el("time", { className: "hint", dateTime: updated_at }, when.format(new Date(updated_at)))))));
  byID("threads-note").textContent = threads.length > 0 ? "" : "Your threads will be listed here.";
  byID("more-threads").hidden = !next;
  byID("more-threads").onclick = () => {
    pages++;
    drawThreads(current);
  };
}
