/** The line in play in two columns, with its comments, the other lines, and a box to type a move. */

import { once } from "../ui/controls.js";
import { fill, h, refill, set } from "../ui/dom.js";
import { marked } from "../ui/wording.js";

/** @import { Game } from "../shapes.js" */
/** @import { Table } from "./table.js" */

const LONGEST_MOVE = 200;

/** @param {Table} table */
export function moveList(table) {
  const list = h("div", { class: "move-list" });
  const element = h("div", { class: "moves" }, list, moveBox(table));
  let revealed = "";

  table.onChange(() => {
    const { moves, variations, comments, tags, result } = table.game;
    const facts = [moves, variations, comments, tags, result, table.isSealed, [...table.verdicts]];
    refill(list, facts, () => {
      // A list that was pressed is filled later than this change.
      queueMicrotask(markShown);
      return entries(table);
    });
    markShown();
  });

  function markShown() {
    const { moves } = table.game;
    const hadFocus = list.querySelector("[data-ply]:focus");
    const buttons = /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[data-ply]")]);
    const current = buttons[Math.max(0, table.ply - 1)];
    // The list is one stop for the Tab key, and the arrows move through it.
    buttons.forEach((each, index) => {
      const isShown = index + 1 === table.ply;
      set(each, { "aria-current": isShown ? "step" : null, tabindex: each === current ? 0 : -1 });
      each.classList.toggle("undone", index >= table.game.ply);
    });
    if (hadFocus) current?.focus({ preventScroll: true });
    const place = `${table.ply} of ${moves.length} in ${list.clientHeight}`;
    if (current && place !== revealed) list.scrollTop = current.offsetTop - list.clientHeight / 2;
    revealed = place;
  }
  return element;
}

/** @param {Table} table */
function entries(table) {
  const { moves, variations, comments, tags, result } = table.game;
  /** @param {number} ply */
  const after = (ply) => [
    comments[ply] && h("p", { class: "comment" }, comments[ply]),
    result?.line === null && result.ply === ply && h("p", { class: "comment result" }, result.text),
    ...variations.flatMap((line, index) =>
      Math.min(line.ply + 1, moves.length) === ply ? [variation(table, line, index)] : [],
    ),
  ];
  const heading = [tags.Event, tags.Date, table.game.opening && `Opening: ${table.game.opening}`]
    .filter(Boolean)
    .join(", ");
  return [
    heading && h("p", { class: "comment" }, heading),
    moves.length === 0 && h("p", { class: "comment" }, "No moves yet."),
    ...after(0),
    ...moves.flatMap((_, index) => [moveButton(table, index + 1), ...after(index + 1)]),
  ];
}

/**
 * @param {Table} table
 * @param {number} ply
 */
function moveButton(table, ply) {
  const { move, side } = table.game.moves[ply - 1];
  const verdict = table.verdicts.get(ply) ?? "";
  return h(
    "button",
    { class: `move side${side} ${verdict}`, "data-ply": ply, onclick: () => table.look(ply) },
    h("small", {}, ply),
    " ",
    marked({ move, verdict }),
  );
}

/**
 * @param {Table} table
 * @param {Game["variations"][number]} other
 * @param {number} line
 */
function variation(table, { ply, moves }, line) {
  const { result, can_control } = table.game;
  const ending = result?.line === line && `As it ended (${result.text.replace(/\.$/, "")})`;
  const played = moves.length > 0 && `${ply + 1}. ${moves.join(" ")}`;
  const text = [ending, played].filter(Boolean).join(": ");
  const props = {
    class: "variation clipped",
    title: "Go back to this line",
    "aria-label": `Other line: ${text}`,
    disabled: !can_control || table.isSealed,
    onclick: once(() => table.act("goto", { line, ply: ply + moves.length })),
  };
  return h("button", props, text);
}

/** @param {Table} table */
function moveBox(table) {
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
    await table.move(input.value.trim());
    input.value = "";
  };
  const form = fill(h("form", { class: "move-box", onsubmit }), input);
  table.onChange(() => {
    form.hidden = !table.game.seats.some((seat) => seat.human && seat.mine);
  });
  return form;
}
