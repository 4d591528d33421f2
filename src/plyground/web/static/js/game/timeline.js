/** The slider, the move-number box and the buttons that step through the game. */

import { enable, iconButton } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";

/** @import { GameStore } from "./store.js" */

/** @param {GameStore} store */
export function timeline(store) {
  const steps = {
    Home: () => store.look(0),
    ArrowLeft: () => store.look(store.ply - 1),
    ArrowRight: () => store.look(store.ply + 1),
    End: () => store.look(store.game.moves.length),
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
    input.addEventListener("input", () => input.value && store.look(input.valueAsNumber));
  }
  box.addEventListener("focus", () => box.select());
  box.addEventListener("change", () => {
    box.valueAsNumber = store.ply;
  });

  let shownPly = -1;
  store.onChange(() => {
    const max = store.game.moves.length;
    set(slider, { max, "aria-valuetext": `Move ${store.ply} of ${max}` }).valueAsNumber = store.ply;
    set(box, { max });
    // An update must not overwrite a number that is being typed.
    if (store.ply !== shownPly) box.valueAsNumber = store.ply;
    shownPly = store.ply;
    total.textContent = `/ ${max}`;
    for (const each of backward) enable(each, store.ply > 0);
    for (const each of forward) enable(each, store.ply < max);
  });

  shortcuts(steps, store.signal);
  return h(
    "div",
    { class: "timeline" },
    slider,
    h("div", { class: "steps" }, backward, h("div", { class: "row" }, box, total), forward),
  );
}
