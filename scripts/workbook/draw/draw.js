// Runs in Chromium, beside Mermaid. A drawing names the book's colours in place
// of its own, so one picture serves both themes.

/** @type {{initialize(config: object): void, render(id: string, source: string): Promise<{svg: string}>}} */
const library = Reflect.get(globalThis, "mermaid");

// The light theme's values in book.css.
const palette = {
  paper: "#fcfbf8", shade: "#f4f2ec", rule: "#e3dfd5", line: "#8a857a", ink: "#24221e",
  accent: "#1b5e8c", "accent-wash": "#e7f0f7", "mark-wash": "#fdf3d8",
};

library.initialize({
  startOnLoad: false,
  theme: "base",
  look: "classic",
  handDrawnSeed: 1,
  htmlLabels: false,
  fontFamily: '"Book Sans", system-ui, sans-serif',
  flowchart: { padding: 10, nodeSpacing: 28, rankSpacing: 34, wrappingWidth: 320, minNodeWidth: 0 },
  sequence: { mirrorActors: false, height: 38, width: 120, diagramMarginX: 8, messageMargin: 30 },
  themeVariables: {
    fontFamily: '"Book Sans", system-ui, sans-serif', fontSize: "15px", useGradient: false, dropShadow: "none",
    background: palette.paper, edgeLabelBackground: palette.paper,
    primaryColor: palette["accent-wash"], primaryBorderColor: palette.accent, primaryTextColor: palette.ink,
    textColor: palette.ink, titleColor: palette.ink, lineColor: palette.line, signalColor: palette.line, actorLineColor: palette.rule,
    clusterBkg: palette.shade, clusterBorder: palette.rule,
    noteBkgColor: palette["mark-wash"], noteBorderColor: palette.rule, noteTextColor: palette.ink,
  },
  themeCSS: ".node rect:not([rx]), .cluster rect { rx: 6px; } .edgeLabel rect { opacity: 1; }",
});

/** @param {string} base64 */
async function loadFont(base64) {
  document.fonts.add(await new FontFace("Book Sans", `url(data:font/woff2;base64,${base64})`, { weight: "200 900" }).load());
  return true;
}

/** @param {string} colour */
function channels(colour) {
  document.body.style.color = colour;
  const values = getComputedStyle(document.body).color.match(/[\d.]+/g) ?? [];
  document.body.style.color = "";
  return values.map(Number);
}

/**
 * Replaces each colour in some CSS with the nearest of the book's.
 * @param {string} css
 */
function themed(css) {
  return css.replace(/(?<!url\("?)#[0-9a-f]{3,6}\b|(?:rgb|hsl)a?\([^)]*\)|(?<![\w-])(?:black|white)(?![\w-])/gi, (colour) => {
    const [red, green, blue, alpha] = channels(colour);
    const distances = Object.entries(palette).map(([name, value]) => {
      const [r, g, b] = channels(value);
      return { name, value, distance: Math.hypot(r - red, g - green, b - blue) };
    });
    const [nearest] = distances.sort((a, b) => a.distance - b.distance);
    return alpha === 0 ? "transparent" : `var(--${nearest.name},${nearest.value})`;
  });
}

/**
 * Takes out the rules, markers and attributes that the picture does not use.
 * @param {SVGSVGElement} svg
 */
function trim(svg) {
  for (const definition of svg.querySelectorAll("marker, symbol, filter, linearGradient")) {
    if (!svg.querySelector(["marker-start", "marker-end"].map((name) => `[${name}*="#${definition.id})"]`).join())) definition.remove();
  }
  for (const style of svg.querySelectorAll("style")) {
    const rules = [...(style.sheet?.cssRules ?? [])].filter((rule) => rule instanceof CSSStyleRule);
    const used = rules.filter((rule) => document.querySelector(rule.selectorText));
    style.textContent = used.map((rule) => `${rule.selectorText}{${themed(rule.style.cssText)}}`).join("");
  }
  for (const element of svg.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      if (name === "data-points" || value === "") element.removeAttribute(name);
      else if (["style", "fill", "stroke"].includes(name)) element.setAttribute(name, themed(value));
      else element.setAttribute(name, value.replace(/(\.\d\d)\d+/g, "$1"));
    }
  }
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
  trim(svg);
  // On a phone it shrinks only so far, and then scrolls.
  const width = Math.ceil(svg.viewBox.baseVal.width);
  svg.setAttribute("width", String(width));
  svg.setAttribute("style", `max-width:100%;min-width:${Math.round(width * 0.66)}px`);
  const labels = [...svg.querySelectorAll("text")].map((text) => [...text.childNodes].map((row) => row.textContent).join(" ").trim());
  svg.setAttribute("role", "img");
  svg.removeAttribute("aria-roledescription");
  svg.setAttribute("aria-label", `A diagram: ${labels.filter(Boolean).join("; ")}`);
  return { svg: new XMLSerializer().serializeToString(svg) };
}
