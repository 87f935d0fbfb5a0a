// What lesson 15 adds to lesson 08's page: approval cards, and a button to fork.

/**
 * The part of the page's extension API that is used here. docs/service.md has it all.
 * @typedef {object} Page
 * @property {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: Partial<HTMLElementTagNameMap[Tag]>,
 *   ...children: (Node | string)[]) => HTMLElementTagNameMap[Tag]} el
 * @property {<T>(url: string) => Promise<T>} getJSON
 * @property {(thread: string, rest: string) => string} threadURL
 * @property {() => string} thread
 * @property {(path: string, body: unknown) => Promise<void>} stream
 * @property {(make: (thread: string, view: {finished: boolean}) => Promise<HTMLElement | null>) => void} addCard
 * @property {(button: {label: string, onClick: (step: {checkpoint: number}) => void}) => void} addStepButton
 *
 * @typedef {{id: string, value: {tool: string, args: {city?: unknown, message?: unknown}}}} Question
 * @typedef {{approve: boolean, args?: {city: string, message: string}, reason?: string}} Decision
 */

/** @param {Page} page */
export default function extend(page) {
  document.head.append(page.el("link", { rel: "stylesheet", href: "/extension/approval.css" }));

  /**
   * Forms are kept, so that answering one loses no edit in another.
   * @type {Map<string, HTMLElement>}
   */
  const forms = new Map();
  page.addCard(async (thread, view) => {
    if (view.finished) return null;
    /** @type {{questions: Question[]}} */
    const { questions } = await page.getJSON(page.threadURL(thread, "questions"));
    const shown = questions.map((question) => {
      const key = JSON.stringify([thread, question.id, question.value]);
      const form = forms.get(key) ?? approvalForm(page, thread, question);
      forms.set(key, form);
      return form;
    });
    return shown.length > 0 ? page.el("div", {}, ...shown) : null;
  });

  page.addStepButton({
    label: "Fork from here",
    onClick: ({ checkpoint }) => page.stream(page.threadURL(page.thread(), "fork"), { checkpoint }),
  });
}

/**
 * @param {Page} page
 * @param {string} thread
 * @param {Question} question
 */
function approvalForm({ el, stream, threadURL }, thread, { id, value: { args } }) {
  /** @param {unknown} value */
  const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value) ?? "");
  const city = el("textarea", { name: "city", rows: 1, required: true, value: asText(args?.city) });
  const message = el("textarea", { name: "message", rows: 2, required: true, value: asText(args?.message) });
  const reason = el("input", { name: "reason", placeholder: "Reason, if you reject it", ariaLabel: "Reason, if you reject it" });
  const approve = el("button", { name: "approve", type: "button", className: "primary" }, "Approve");
  const reject = el("button", { name: "reject", type: "button" }, "Reject");
  const form = el("form", { className: "approval", ariaLabel: "Approval" },
    el("h2", {}, "Send this storm alert?"),
    el("p", { className: "hint" }, "It cannot be called back. You can edit it first."),
    el("label", {}, "City", city),
    el("label", {}, "Message", message),
    el("div", { className: "choices" }, approve, reject, reason));

  const proposed = [city.value, message.value];
  const edited = () => city.value !== proposed[0] || message.value !== proposed[1];
  /** @param {Decision} decision */
  const answer = (decision) => stream(threadURL(thread, "resume"), { answers: { [id]: decision } });
  form.oninput = () => (approve.textContent = edited() ? "Approve my edit" : "Approve");
  form.onsubmit = (event) => event.preventDefault(); // Enter alone must never send an alert
  approve.onclick = (event) => {
    if (event.detail > 1) return; // by the second click of two, the next form may stand here
    if (form.reportValidity()) answer({ approve: true, args: edited() ? { city: city.value, message: message.value } : undefined });
  };
  reject.onclick = (event) => event.detail > 1 || answer({ approve: false, reason: reason.value || undefined });
  return form;
}
