/** Links and text for the clipboard. */

import { field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

/** @import { Game } from "../types.js" */

const OWN_MACHINE = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * Copies the text. Over plain HTTP from another machine there is no clipboard, so it is shown.
 * @param {string} text
 * @param {string} what such as "The moves"
 * @param {string} [remark]
 */
export async function copy(text, what, remark = "") {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} copied. ${remark}`);
  } catch {
    const box = h("textarea", { readonly: true, rows: 4 }, text);
    openDialog(what, field("Copy this text", box));
    box.focus();
    box.select();
  }
}

/**
 * @param {string} hash
 * @param {string} what
 */
function copyLink(hash, what) {
  const remark = "It works only on this computer, unless the server is started with --host.";
  return copy(
    new URL(hash, location.href).href,
    what,
    OWN_MACHINE.test(location.hostname) ? remark : "",
  );
}

/** @param {Game} game */
export function copyInvitation({ id, invite }) {
  return copyLink(`#/game/${id}?invite=${invite}`, "Invitation");
}

/** @param {Game} game */
export function copyWatchLink({ id }) {
  return copyLink(`#/game/${id}`, "Link for watching");
}
