// Searches the whole book in the browser. The index loads when search first opens.
"use strict";
{
  /** @typedef {{url: string, page: string, heading: string, text: string}} SearchEntry */

  const maxResults = 30;
  const root = new URL(document.documentElement.dataset.root ?? "", location.href);
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("book-search"));
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  const status = /** @type {HTMLElement} */ (dialog.querySelector("[role=status]"));
  const results = /** @type {HTMLElement} */ (dialog.querySelector("ol"));
  /** @type {SearchEntry[] | undefined} */
  let index;

  function openSearch() {
    dialog.showModal();
    input.select();
    if (index) return;
    const script = document.createElement("script");
    script.src = new URL("assets/search-index.js", root).href;
    script.onerror = () => (status.textContent = "The search index could not be loaded.");
    document.head.append(script);
  }

  addEventListener("search-index", (event) => {
    index = /** @type {CustomEvent<SearchEntry[]>} */ (event).detail;
    showResults();
  });

  /**
   * Every word must be there. A heading counts for more than the text, and the phrase for more than its words.
   * @param {SearchEntry} entry
   * @param {string[]} words
   */
  function score(entry, words) {
    const heading = entry.heading.toLowerCase();
    const text = entry.text.toLowerCase();
    const phrase = words.join(" ");
    let total = (heading === phrase ? 30 : 0) + (heading.includes(phrase) ? 10 : 0) + (text.includes(phrase) ? 5 : 0);
    for (const word of words) {
      const found = (heading.includes(word) ? 8 : 0) + Math.min(6, text.split(word).length - 1);
      if (found === 0) return 0;
      total += found;
    }
    return total;
  }

  /**
   * Returns an element that holds text, with each match marked.
   * @param {string} tag
   * @param {string} text
   * @param {RegExp} pattern with one group, around the whole
   */
  function marked(tag, text, pattern) {
    const element = document.createElement(tag);
    for (const [i, piece] of text.split(pattern).entries()) {
      element.append(i % 2 === 0 ? piece : Object.assign(document.createElement("mark"), { textContent: piece }));
    }
    return element;
  }

  /**
   * @param {SearchEntry} entry
   * @param {RegExp} pattern
   */
  function result(entry, pattern) {
    const start = entry.text.lastIndexOf(" ", entry.text.search(pattern) - 50) + 1;
    const excerpt = (start > 0 ? "… " : "") + entry.text.slice(start, start + 170) + (start + 170 < entry.text.length ? "…" : "");
    const link = Object.assign(document.createElement("a"), { href: new URL(entry.url, root).href });
    const page = Object.assign(document.createElement("small"), { textContent: entry.page });
    link.append(marked("strong", entry.heading, pattern), " ", page, marked("p", excerpt, pattern));
    const item = document.createElement("li");
    item.append(link);
    return item;
  }

  function showResults() {
    const words = input.value.toLowerCase().replaceAll("’", "'").replace(/^\//, "").split(/\s+/).filter(Boolean);
    if (!index || words.length === 0) {
      status.textContent = index ? "Search the lessons and the manual. Hints and answers are left out." : "Loading.";
      results.replaceChildren();
      return;
    }
    const found = index.map((entry) => ({ entry, score: score(entry, words) })).filter((hit) => hit.score > 0);
    found.sort((a, b) => b.score - a.score);
    const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    results.replaceChildren(...found.slice(0, maxResults).map((hit) => result(hit.entry, pattern)));
    status.textContent = ["Nothing found.", "1 section."][found.length] ?? `${found.length} sections.`;
    if (found.length > maxResults) status.textContent += ` These are the best ${maxResults}.`;
  }

  input.addEventListener("input", showResults);
  document.getElementById("book-find")?.addEventListener("click", openSearch);
  addEventListener("keydown", (event) => {
    const isCommand = event.ctrlKey || event.metaKey;
    if (!dialog.open && event.key === (isCommand ? "k" : "/")) {
      event.preventDefault();
      openSearch();
    }
  });
  dialog.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (target === dialog || target.closest("a")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    /** @type {HTMLElement[]} */
    const stops = [input, ...results.querySelectorAll("a")];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0 && !event.isComposing) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
}
