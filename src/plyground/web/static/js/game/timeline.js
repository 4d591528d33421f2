/** The slider, the move-number box and the buttons that step through the game. */

import { enable, iconButton } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function timeline(table) {
  const steps = {
    Home: () => table.look(0),
    ArrowLeft: () => table.look(table.ply - 1),
    ArrowRight: () => table.look(table.ply + 1),
    End: () => table.look(table.game.moves.length),
  };
  const backward = [
    iconButton("first", "First position", steps.Home),
    iconButton("back", "Previous move", steps.ArrowLeft, { repeats: true }),
  ];
  const forward = [
    iconButton("next", "Next move", steps.ArrowRight, { repeats: true }),
    iconButton("last", "Last position", steps.End),
  ];
  const slider = h("input", { type: "range", min: 0, "aria-label": "Timeline" });
  const box = h("input", {
    type: "number",
    min: 0,
    inputmode: "numeric",
    "aria-label": "Move number",
  });
  const total = h("span", { class: "faint" });
  for (const input of [slider, box]) {
    input.addEventListener("input", () => input.value && table.look(input.valueAsNumber));
  }
  box.addEventListener("focus", () => box.select());
  box.addEventListener("change", () => {
    box.valueAsNumber = table.ply;
  });

  let shownPly = -1;
  table.onChange(() => {
    const max = table.game.moves.length;
    set(slider, { max, "aria-valuetext": `Move ${table.ply} of ${max}` }).valueAsNumber = table.ply;
    set(box, { max });
    // Other update must not overwrite a number that is being typed.
    if (table.ply !== shownPly) box.valueAsNumber = table.ply;
    shownPly = table.ply;
    total.textContent = `/ ${max}`;
    for (const each of backward) enable(each, table.ply > 0);
    for (const each of forward) enable(each, table.ply < max);
  });

  shortcuts(steps, table.signal);
  return h(
    "div",
    { class: "timeline" },
    slider,
    h("div", { class: "steps" }, backward, h("div", { class: "row" }, box, total), forward),
  );
}
