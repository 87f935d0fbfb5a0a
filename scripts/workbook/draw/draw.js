// Runs in Chromium, beside Mermaid. A drawing takes its colours from variables,
// which the book's figures.css sets, so one picture serves both themes.

/** @type {{initialize(config: object): void, render(id: string, source: string): Promise<{svg: string}>}} */
const library = Reflect.get(globalThis, "mermaid");

const fontFamily = '"Book Sans", system-ui, sans-serif';

library.initialize({
  startOnLoad: false,
  theme: "base",
  look: "classic",
  htmlLabels: false,
  fontFamily,
  themeVariables: { fontFamily, fontSize: "15px" },
  flowchart: { padding: 12, nodeSpacing: 28, rankSpacing: 34, wrappingWidth: 320, minNodeWidth: 0 },
  sequence: { mirrorActors: false, height: 38, width: 120, diagramMarginX: 8, messageMargin: 30 },
});

/** @param {string} base64 */
async function loadFont(base64) {
  document.fonts.add(await new FontFace("Book Sans", `url(data:font/woff2;base64,${base64})`, { weight: "200 900" }).load());
  return true;
}

/**
 * @param {string} id
 * @param {string} source
 * @returns {Promise<{svg?: string, error?: string}>}
 */
async function draw(id, source) {
  try {
    document.body.innerHTML = (await library.render(id, source)).svg;
  } catch (error) {
    return { error: String(error) };
  }
  const svg = /** @type {SVGSVGElement} */ (document.querySelector("svg"));
  // On a phone it shrinks only so far, and then scrolls.
  const width = Math.ceil(svg.viewBox.baseVal.width);
  svg.setAttribute("width", String(width));
  svg.style.maxWidth = "100%";
  svg.style.minWidth = `${Math.round(width * 0.66)}px`;
  const labels = [...svg.querySelectorAll("text")].map((text) => [...text.childNodes].map((row) => row.textContent).join(" ").trim());
  svg.setAttribute("aria-label", `A diagram: ${labels.filter(Boolean).join("; ")}`);
  return { svg: new XMLSerializer().serializeToString(svg) };
}
