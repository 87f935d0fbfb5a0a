// The JSON that the server sends. docs/service.md describes it.

/**
 * @typedef {{id: string, role: "user" | "assistant", content: string, attachments?: string[], html?: string}} PageMessage
 * @typedef {{messages: PageMessage[], finished: boolean}} View
 * @typedef {{id: string, title: string, updated_at: string}} Thread
 * @typedef {{from: string, to: string, routed: boolean}} Link
 * @typedef {{links: Link[], max_request_bytes: number, extension: boolean}} Setup
 *
 * @typedef {string | {type: string, text?: string}[] | null} Content
 * @typedef {{id: string, type: string, content: Content, tool_call_id?: string,
 *   tool_calls?: {id: string, name: string, args: unknown}[]}} StoredMessage
 * @typedef {{role: string, content?: Content, tool_call_id?: string,
 *   tool_calls?: {id: string, function: {name: string, arguments: string}}[]}} WireMessage
 * @typedef {{messages?: StoredMessage[], structured_response?: unknown, summary?: {text: string}}} State
 *
 * @typedef {{checkpoint: number, parent: number, time: string, nodes: string[], next: string[],
 *   summary: string, question?: string}} Step
 * @typedef {{page: PageMessage | null, stored: StoredMessage, runtime: string}} Forms
 * @typedef {{model: string, messages: WireMessage[], tools?: {function: {name: string}}[], tool_choice?: unknown}} ModelRequest
 * @typedef {{node: string, update: State, requests: ModelRequest[], forms: Forms[],
 *   usage?: {prompt_tokens: number, completion_tokens: number, total_tokens: number}}} Task
 * @typedef {Step & {tasks: Task[], before: State, after: State}} Detail
 */

/** The checkpoint of a step that has not finished. */
export const WAITING = -1;
export const START = "__start__";
export const END = "__end__";
