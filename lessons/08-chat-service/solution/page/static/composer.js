import { newID } from "./api.js";
import { byID, el } from "./dom.js";

/** @import { PageMessage } from "./types.js" */

const form = byID("composer", HTMLFormElement);
const input = byID("input", HTMLTextAreaElement);
const picker = byID("file", HTMLInputElement);

/** @type {string[]} */
let attachments = [];
let maxBytes = Infinity;
let running = false;

/** @param {{send: (message: PageMessage) => void, stop: () => void}} actions */
export function startComposer({ send, stop }) {
  form.onsubmit = (event) => {
    event.preventDefault();
    if (running || (!input.value.trim() && attachments.length === 0)) return;
    /** @type {PageMessage} */
    const message = { id: newID(), role: "user", content: input.value, attachments };
    if (new Blob([JSON.stringify(message)]).size > maxBytes) return complain(tooLarge("This message"));
    fill("", []);
    send(message);
  };
  input.oninput = () => fill(input.value, attachments);
  // An Enter that picks a word, as in Chinese, is a keydown but no line break.
  let shifted = false;
  input.onkeydown = (event) => void (shifted = event.shiftKey);
  input.onbeforeinput = (event) => {
    if (event.inputType !== "insertLineBreak" || shifted) return;
    event.preventDefault();
    form.requestSubmit();
  };
  byID("stop").onclick = stop;
  byID("skip").onclick = focusComposer;
  byID("attach").onclick = () => picker.click();
  picker.onchange = () => attach([...(picker.files ?? [])]).then(() => (picker.value = ""));
  input.onpaste = (event) => take(event, event.clipboardData);
  byID("chat").ondrop = (event) => take(event, event.dataTransfer);
  byID("chat").ondragover = (event) => event.preventDefault();
  for (const button of byID("suggestions").querySelectorAll("button")) {
    button.onclick = () => send({ id: newID(), role: "user", content: button.textContent ?? "" });
  }
}

/** @param {number} bytes the limit of a whole request, some of which is not the message */
export function limitComposer(bytes) {
  maxBytes = bytes - 2048;
}

/** @param {boolean} now */
export function setRunning(now) {
  const hadFocus = document.activeElement === byID(running ? "stop" : "send");
  running = now;
  byID("stop").hidden = !running;
  byID("send").hidden = running;
  if (hadFocus) focusComposer();
}

export function focusComposer() {
  input.focus();
}

/**
 * Hands back a message that the server would not take, so that it can be fixed.
 * @param {PageMessage} message
 * @param {string} why
 */
export function giveBack(message, why) {
  fill([message.content, input.value].filter(Boolean).join("\n"), [...(message.attachments ?? []), ...attachments]);
  complain(why);
}

/**
 * @param {string} text
 * @param {string[]} images
 */
function fill(text, images) {
  complain("");
  if (input.value !== text) input.value = text;
  input.style.height = "auto";
  input.style.height = `${input.scrollHeight}px`;
  if (images === attachments) return;
  attachments = images;
  byID("attachments").replaceChildren(...images.map((src, i) => {
    const onclick = () => {
      fill(input.value, images.filter((_, other) => other !== i));
      focusComposer();
    };
    return el("li", {}, el("button", { type: "button", onclick, ariaLabel: `Remove image ${i + 1}` }, el("img", { src, alt: "" }), "Remove"));
  }));
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} transfer
 */
function take(event, transfer) {
  if (!transfer?.files.length) return;
  event.preventDefault();
  attach([...transfer.files]);
}

/** @param {File[]} files */
async function attach(files) {
  const problems = [];
  for (const file of files) {
    if (!picker.accept.split(",").includes(file.type)) {
      problems.push(`${file.name} is not a PNG, JPEG, GIF or WebP image.`);
    } else if ((file.size * 4) / 3 > maxBytes) { // as base64
      problems.push(tooLarge(file.name));
    } else {
      await dataURL(file).then((url) => fill(input.value, [...attachments, url]), () => problems.push(`${file.name} could not be read.`));
    }
  }
  complain(problems.join(" "));
  focusComposer();
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function dataURL(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

/** @param {string} what */
function tooLarge(what) {
  return `${what} is too large: a message may take ${Math.round(maxBytes / 2 ** 20)} MiB, and an image grows by a third on the way.`;
}

/** @param {string} text */
function complain(text) {
  byID("composer-error").textContent = text;
}
