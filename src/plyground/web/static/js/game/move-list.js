/** The line in play in two columns, with its comments, the other lines, and a box to type a move. */

import { once } from "../ui/controls.js";
import { fill, h, refill, set } from "../ui/dom.js";
import { marked } from "../ui/wording.js";

/** @import { Game } from "../types.js" */
/** @import { GameStore } from "./store.js" */

const LONGEST_MOVE = 200;

/** @param {GameStore} store */
export function moveList(store) {
  const list = h("div", { class: "move-list" });
  const element = h("div", { class: "moves" }, list, moveBox(store));
  let revealed = "";

  store.onChange(() => {
    const { moves, variations, comments, tags, result } = store.game;
    const facts = [moves, variations, comments, tags, result, store.isSealed, [...store.verdicts]];
    refill(list, facts, () => {
      // A list that was pressed is filled later than this change.
      queueMicrotask(markShown);
      return entries(store);
    });
    markShown();
  });

  function markShown() {
    const { moves } = store.game;
    const hadFocus = list.querySelector("[data-ply]:focus");
    const buttons = /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[data-ply]")]);
    const current = buttons[Math.max(0, store.ply - 1)];
    // The list is one stop for the Tab key, and the arrows move through it.
    buttons.forEach((each, index) => {
      const isShown = index + 1 === store.ply;
      set(each, { "aria-current": isShown ? "step" : null, tabindex: each === current ? 0 : -1 });
      each.classList.toggle("undone", index >= store.game.ply);
    });
    if (hadFocus) current?.focus({ preventScroll: true });
    const place = `${store.ply} of ${moves.length} in ${list.clientHeight}`;
    if (current && place !== revealed) list.scrollTop = current.offsetTop - list.clientHeight / 2;
    revealed = place;
  }
  return element;
}

/** @param {GameStore} store */
function entries(store) {
  const { moves, variations, comments, tags, result } = store.game;
  /** @param {number} ply */
  const after = (ply) => [
    comments[ply] && h("p", { class: "comment" }, comments[ply]),
    result?.line === null && result.ply === ply && h("p", { class: "comment result" }, result.text),
    ...variations.flatMap((line, index) =>
      Math.min(line.ply + 1, moves.length) === ply ? [variation(store, line, index)] : [],
    ),
  ];
  const heading = [tags.Event, tags.Date, store.game.opening && `Opening: ${store.game.opening}`]
    .filter(Boolean)
    .join(", ");
  return [
    heading && h("p", { class: "comment" }, heading),
    moves.length === 0 && h("p", { class: "comment" }, "No moves yet."),
    ...after(0),
    ...moves.flatMap((_, index) => [moveButton(store, index + 1), ...after(index + 1)]),
  ];
}

/**
 * @param {GameStore} store
 * @param {number} ply
 */
function moveButton(store, ply) {
  const { move, side } = store.game.moves[ply - 1];
  const verdict = store.verdicts.get(ply) ?? "";
  return h(
    "button",
    { class: `move side${side} ${verdict}`, "data-ply": ply, onclick: () => store.look(ply) },
    h("small", {}, ply),
    " ",
    marked({ move, verdict }),
  );
}

/**
 * @param {GameStore} store
 * @param {Game["variations"][number]} other
 * @param {number} line
 */
function variation(store, { ply, moves }, line) {
  const { result, can_control } = store.game;
  const ending = result?.line === line && `As it ended (${result.text.replace(/\.$/, "")})`;
  const played = moves.length > 0 && `${ply + 1}. ${moves.join(" ")}`;
  const text = [ending, played].filter(Boolean).join(": ");
  const props = {
    class: "variation clipped",
    title: "Go back to this line",
    "aria-label": `Other line: ${text}`,
    disabled: !can_control || store.isSealed,
    onclick: once(() => store.act("goto", { line, ply: ply + moves.length })),
  };
  return h("button", props, text);
}

/** @param {GameStore} store */
function moveBox(store) {
  const input = h("input", {
    type: "text",
    placeholder: "Type a move",
    "aria-label": "Type a move",
    maxlength: LONGEST_MOVE,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!input.value.trim()) return;
    input.select();
    await store.move(input.value.trim());
    input.value = "";
  };
  const form = fill(h("form", { class: "move-box", onsubmit }), input);
  store.onChange(() => {
    form.hidden = !store.game.seats.some((seat) => seat.human && seat.mine);
  });
  return form;
}
