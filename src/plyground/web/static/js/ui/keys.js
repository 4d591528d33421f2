/** Keyboard shortcuts that leave typing, and each control's own keys, alone. */

const TYPED_IN = "textarea, select, input:not([type=range], [type=checkbox], [type=radio])";
const STEERED = "input[type=range], input[type=radio]";
const PRESSED = "button, a, summary, input";

/** @param {KeyboardEvent} event */
function belongsToControl({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (target.matches(TYPED_IN)) return true;
  if (key === " " || key === "Enter") return target.matches(PRESSED);
  return /^(Arrow|Home|End|Page)/.test(key) && target.matches(STEERED);
}

/**
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions by key; letters in lower case
 * @param {AbortSignal} signal
 * @param {Element | null} [dialog] if the keys are for a dialog and not for the page
 */
export function shortcuts(actions, signal, dialog = null) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const action = actions[event.key?.length === 1 ? event.key.toLowerCase() : event.key];
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isTaken || belongsToControl(event)) return;
    if (document.querySelector("dialog[open]") !== dialog) return;
    event.preventDefault();
    action(event);
  };
  document.addEventListener("keydown", listener, { signal });
}
