/** Modal dialogs, on the browser's own element, which holds the focus and closes on Escape. */

import { button, iconButton } from "./controls.js";
import { freshId, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a dialog. Its `signal` aborts when it closes, as it does when the user leaves the page.
 * @param {string} title
 * @param {Child | Child[]} body
 * @param {{buttons?: Child[], kind?: string}} [options]
 */
export function openDialog(title, body, { buttons = [], kind = "" } = {}) {
  const [id, life] = [freshId(), new AbortController()];
  /** @type {() => void} */
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: kind, "aria-labelledby": id, closedby: "any" },
    h("div", { class: "head" }, h("h2", { id }, title), iconButton("close", "Close", close)),
    h("div", { class: "body stack" }, body),
    h("div", { role: "alert" }),
    buttons.length > 0 && h("div", { class: "foot" }, buttons),
  );
  dialog.addEventListener("close", () => {
    life.abort();
    dialog.remove();
  });
  addEventListener("hashchange", close, { signal: life.signal });
  document.body.append(dialog);
  dialog.showModal();
  return { close, signal: life.signal };
}

/**
 * Asks before something that cannot be taken back.
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, verb) {
  return new Promise((resolve) => {
    const agree = () => {
      resolve(true);
      close();
    };
    const buttons = [
      button("Cancel", () => close(), { autofocus: true }),
      button(verb, agree, { kind: "danger" }),
    ];
    const { close, signal } = openDialog(question, h("p", {}, consequence), { buttons });
    signal.addEventListener("abort", () => resolve(false));
  });
}
