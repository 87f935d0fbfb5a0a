// What every page does: its contents, keys, copy buttons and glossary terms.
"use strict";
{
  const menu = /** @type {HTMLElement} */ (document.getElementById("book-menu"));
  const contents = /** @type {HTMLElement} */ (document.getElementById("book-contents"));

  function revealCurrentPage() {
    const current = /** @type {HTMLElement | null} */ (contents.querySelector('[aria-current="page"]'));
    const bottom = current?.parentElement?.getBoundingClientRect().bottom ?? 0;
    if (current && bottom > innerHeight) contents.scrollTop = current.offsetTop - 120;
  }

  /** @param {boolean} open */
  function showContents(open) {
    menu.setAttribute("aria-expanded", String(open));
    if (open) revealCurrentPage();
  }

  revealCurrentPage();
  addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (menu.contains(target)) showContents(menu.getAttribute("aria-expanded") === "false");
    else if (!contents.contains(target) || target.closest("a")) showContents(false);
  });

  const sectionLinks = [...contents.querySelectorAll('a[href^="#"]')];
  function markSection() {
    const reached = sectionLinks.findLast((link) => {
      const heading = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
      return heading && heading.getBoundingClientRect().top < innerHeight / 3;
    });
    for (const link of sectionLinks) link.ariaCurrent = link === reached ? "location" : null;
  }
  markSection();
  addEventListener("scroll", markSection, { passive: true });

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") showContents(false);
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target !== document.body) return;
    const direction = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
    const link = /** @type {HTMLElement | null} */ (document.querySelector(`a[rel="${direction}"]`));
    link?.click();
  });

  /**
   * Of a console block, only the commands are worth pasting.
   * @param {Element} listing
   */
  function textToCopy(listing) {
    const commands = [...listing.querySelectorAll(".command")].map((command) => command.textContent);
    return commands.length > 0 ? commands.join("\n") : (listing.querySelector("code")?.textContent ?? "");
  }

  /** @param {Element} listing */
  function addCopyButton(listing) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "copy", textContent: "Copy", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(textToCopy(listing));
        button.textContent = "Copied";
      } catch {
        getSelection()?.selectAllChildren(listing.querySelector("code") ?? listing);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    listing.append(button);
  }

  const addCopyButtons = () => document.querySelectorAll(".listing:not(:has(.copy))").forEach(addCopyButton);
  addCopyButtons();
  addEventListener("content-added", addCopyButtons);

  const meaning = Object.assign(document.createElement("div"), { className: "meaning", popover: "auto", role: "note" });
  let timer = 0;

  /** @param {() => void} action */
  function soon(action) {
    clearTimeout(timer);
    timer = setTimeout(action, 300);
  }

  /**
   * @param {HTMLAnchorElement} term
   * @param {HTMLTemplateElement} entry
   */
  function showMeaning(term, entry) {
    clearTimeout(timer);
    const more = Object.assign(document.createElement("a"), { href: term.href, textContent: "Open the glossary" });
    meaning.replaceChildren(entry.content.cloneNode(true), more);
    term.after(meaning); // so that Tab goes from the term into its meaning
    meaning.showPopover();
    const box = term.getBoundingClientRect();
    const fitsBelow = box.bottom + meaning.offsetHeight + 8 < innerHeight;
    const left = Math.min(box.left, document.documentElement.clientWidth - meaning.offsetWidth - 16);
    meaning.style.left = `${scrollX + Math.max(16, left)}px`;
    meaning.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - meaning.offsetHeight - 6)}px`;
  }

  /** @param {PointerEvent} event */
  function leave(event) {
    if (event.pointerType === "mouse") soon(() => meaning.togglePopover(false));
  }
  meaning.addEventListener("pointerenter", () => clearTimeout(timer));
  meaning.addEventListener("pointerleave", leave);

  for (const term of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-term]"))) {
    const entry = document.querySelector(`template[data-meaning="${CSS.escape(term.dataset.term ?? "")}"]`);
    if (!(entry instanceof HTMLTemplateElement)) continue;
    term.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      showMeaning(term, entry);
    });
    term.addEventListener("pointerenter", (event) => {
      if (event.pointerType === "mouse") soon(() => showMeaning(term, entry));
    });
    term.addEventListener("pointerleave", leave);
  }
}
