// Applies the reader's choice of light or dark before the page is painted.
// The book's scripts are not modules, because a page on disk may not load one.
"use strict";
{
  const root = document.documentElement;
  const key = "agent-workbook-theme";
  try {
    root.dataset.theme = localStorage.getItem(key) ?? "";
  } catch {
    // Storage is turned off, so the system's choice stands.
  }

  addEventListener("DOMContentLoaded", () => {
    document.getElementById("book-theme")?.addEventListener("click", () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
      root.dataset.theme = chosen === system ? "" : chosen;
      try {
        localStorage.setItem(key, root.dataset.theme);
      } catch {
        // The choice lasts for this page only.
      }
    });
  });
}
