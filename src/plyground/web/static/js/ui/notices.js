/** Short messages: shown for a moment, or only spoken. */

import { UserError } from "../errors.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";

const NOTICE_MS = 3000;
const ERROR_MS = 8000;
const SPOKEN_KEPT = 8;
const PAGE_FAULT = "Something went wrong on this page. Reload it to go on.";

/**
 * @param {string} text
 * @param {"check" | "warning"} kind
 * @param {number} lifetime
 */
function toast(text, kind, lifetime) {
  const made = h("div", { class: `toast ${kind}`, onclick: () => made.remove() }, icon(kind), text);
  // An open dialog covers the page and makes it inert, so it has its own place for messages.
  fill(document.querySelector("dialog[open] > [role=alert]") ?? byId("toasts"), made);
  setTimeout(() => made.remove(), lifetime);
}

/** @param {string} text */
export function notify(text) {
  toast(text, "check", NOTICE_MS);
}

/**
 * Shows an error. Work that was called off needs no message.
 * @param {unknown} error
 */
export function showError(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  toast(messageOf(error), "warning", ERROR_MS);
}

/**
 * A failure in words for the user. The browser's own words go to the console.
 * @param {unknown} error
 */
export function messageOf(error) {
  if (error instanceof UserError) return sentence(error.message);
  console.error(error);
  return PAGE_FAULT;
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  const log = byId("spoken");
  log.append(h("p", {}, text));
  if (log.childElementCount > SPOKEN_KEPT) log.firstElementChild?.remove();
}

/**
 * The text with a capital and a full stop. A move such as "f5" keeps its case.
 * @param {string} text
 */
function sentence(text) {
  return text.replace(/^[a-z](?!\d)/, (first) => first.toUpperCase()).replace(/[^.!?…]$/, "$&.");
}
