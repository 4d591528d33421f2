/** Saves the game or the position shown, as a file or as text to copy. */

import { request } from "../api.js";
import { button, enable, field, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { copy } from "./sharing.js";

/** @import { GameStore } from "./store.js" */

/** @type {Record<string, string>} a format that is not here goes by its name in capitals */
const LABELS = {
  json: "Plyground game, with every line",
  moves: "List of moves",
  transcript: "Transcript",
  position: "The position shown",
};

// A browser reads a download's address some time after the click.
const DOWNLOAD_LIFE_MS = 60_000;

/** @param {GameStore} store */
export async function openSave(store) {
  const { ply } = store.frame;
  const suffixes = new Map(store.details.formats.map(({ name, suffix }) => [name, suffix]));
  const choices = [...new Set([...suffixes.keys(), "position"])].map((value) => {
    const suffix = suffixes.has(value) ? ` (${suffixes.get(value)})` : "";
    return { value, label: (LABELS[value] ?? value.toUpperCase()) + suffix };
  });
  const preview = h("textarea", { readonly: true, rows: 8 });
  const formats = select(choices, choices[0].value, show);
  let name = "";
  const buttons = [
    button("Copy", () => copy(preview.value, "Text"), { icon: "copy" }),
    button("Download", () => download(name, preview.value), { icon: "save", kind: "primary" }),
  ];
  const body = [field("Format", formats), field("Contents", preview)];
  const { signal } = openDialog("Save", body, { buttons });

  /** @param {string} format */
  async function show(format) {
    preview.value = "";
    for (const each of buttons) enable(each, false);
    const file = await request("GET", store.path("file"), { format, ply }, signal);
    if (formats.value !== format) return;
    [name, preview.value] = [file.name, file.text];
    for (const each of buttons) enable(each, true);
  }

  await show(formats.value);
}

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}
