/** Opens a game or a position from a file or from pasted text. Many games make a list to search. */

import { request } from "../api.js";
import { catalog, detailsOf, startGame } from "../catalog.js";
import { UserError } from "../errors.js";
import { gameChooser } from "../home/new-game.js";
import { button, field, once, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { notify, showError } from "../ui/notices.js";
import { counted } from "../ui/wording.js";

/** @import { Game } from "../types.js" */
/** @typedef {{number: number, title: string, plies: number, result: string?}} Listed */
/** @typedef {Record<string, unknown>} Source */

const ENCODINGS = [
  { value: "utf-8", label: "UTF-8" },
  { value: "utf-16", label: "UTF-16" },
  { value: "cp1252", label: "Western Windows" },
  { value: "cp932", label: "Japanese Windows" },
];
const MOST_LISTED = 100;
// A WTHOR file keeps its players' and tournaments' names in these.
const NAME_FILES = /\.(jou|trn)$/i;

/** @param {Game} [current] the game on the page, whose players go on with what is loaded */
export async function openLoad(current) {
  const { games, limits } = await catalog();
  const boards = games.filter((entry) => entry.page === "board");
  const unnamed = {
    value: "",
    label: current ? "This game, or as the file says" : "As the file says",
  };
  const named = gameChooser(boards, "", () => {}, [unnamed]);
  /** @param {Source} source */
  const open = (source) => load({ ...source, game: named.game() || current?.game }, current, close);
  const pasted = h("textarea", { rows: 5, spellcheck: "false", placeholder: "f5 d6 c3 …" });
  const chooser = h("input", { type: "file", multiple: true, class: "sr-only" });
  const dropZone = h(
    "label",
    { class: "drop-zone" },
    chooser,
    icon("load"),
    h("strong", {}, "Choose a file"),
    h("span", { class: "faint" }, "or drop it here: PGN, SGF, GGF, WTHOR, CSV, moves and more"),
  );
  const loadPasted = () => {
    checkSize(new Blob([pasted.value]).size, limits.upload_bytes);
    return open({ text: pasted.value });
  };
  const encoding = select(ENCODINGS, ENCODINGS[0].value, () => {});
  const rare = h(
    "details",
    {},
    h("summary", {}, "An older file?"),
    h("p", { class: "faint" }, "WTHOR's names are in its .JOU and .TRN files: choose them too."),
    field("Encoding", encoding),
  );
  const body = [dropZone, field("Or paste a game or a position", pasted), named, rare];
  const { close } = openDialog("Load", body, {
    buttons: [button("Load", loadPasted, { kind: "primary" })],
  });

  /** @param {File[]} files */
  const loadFiles = async (files) =>
    files.length &&
    open({ ...(await sourceOf(files, limits.upload_bytes)), encoding: encoding.value });
  chooser.addEventListener("change", () => {
    loadFiles([...(chooser.files ?? [])]).catch(showError);
    chooser.value = "";
  });
  dropZone.addEventListener("dragover", (event) => event.preventDefault());
  dropZone.addEventListener("drop", (event) => {
    event.preventDefault();
    loadFiles([...(event.dataTransfer?.files ?? [])]).catch(showError);
  });
}

/**
 * @param {number} bytes
 * @param {number} most
 */
function checkSize(bytes, most) {
  if (bytes > most) throw new UserError(`that is too large; the limit is ${most / 1e6} MB`);
}

/**
 * @param {File[]} files
 * @param {number} mostBytes
 * @returns {Promise<Source>}
 */
export async function sourceOf(files, mostBytes) {
  checkSize(
    files.reduce((sum, file) => sum + file.size, 0),
    mostBytes,
  );
  const [main, ...others] = files.filter((file) => !NAME_FILES.test(file.name));
  if (!main || others.length) throw new UserError("choose one file of games");
  const beside = files.filter((file) => file !== main);
  const names = await Promise.all(beside.map(async (file) => [file.name, await base64(file)]));
  return { name: main.name, data: await base64(main), beside: Object.fromEntries(names) };
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new UserError(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
}

/**
 * @param {Source} source
 * @param {Game | undefined} current
 * @param {() => void} closeDialog
 */
async function load(source, current, closeDialog) {
  const found = await request("POST", "api/files", source);
  if (found.record)
    await startGame({ record: found.record, ...(await seating(found.record, current)) });
  closeDialog();
  if (!found.record) {
    openList(found.games, found.problems, (pick, close) =>
      load({ ...source, pick }, current, close),
    );
  } else if (found.problems.length && !source.pick) notify(found.problems[0]);
}

/**
 * The seats for a loaded game. A finished one is for study. Another goes on with the players of
 * the game on the page, or else with those that its file names.
 * @param {{game: string, result?: number, players?: string[]}} record
 * @param {Game} [current]
 */
async function seating({ game, result, players }, current) {
  const isUnfinished = result === undefined;
  if (isUnfinished && current?.game === game) {
    return { seats: current.seats.map((seat) => seat.player) };
  }
  const sides = (await detailsOf(game)).players;
  if (isUnfinished && players?.length === sides) return { paused: false };
  return { seats: Array(sides).fill("human") };
}

/**
 * @param {Listed[]} games
 * @param {string[]} problems
 * @param {(number: number, close: () => void) => Promise<void>} onPick
 */
function openList(games, problems, onPick) {
  const search = h("input", {
    type: "search",
    placeholder: "Player, event or year",
    autofocus: true,
  });
  const [list, tally] = [h("div", { class: "found" }), h("p", { class: "faint", role: "status" })];
  const texts = games.map(({ number, title, result }) =>
    plain(`${number} ${title} ${result ?? ""}`),
  );

  /** @param {Listed} game */
  const row = ({ number, title, plies, result }) =>
    h(
      "button",
      { onclick: once(() => onPick(number, close)) },
      h("span", { class: "faint" }, number),
      h("span", { class: "grow" }, title || `Game ${number}`),
      h("span", { class: "faint" }, result ?? counted(plies, "move")),
    );

  function show() {
    const words = plain(search.value).split(/\s+/);
    const matching = games.filter((_, index) => words.every((word) => texts[index].includes(word)));
    const shown = matching.length > MOST_LISTED ? `; the first ${MOST_LISTED} are shown` : "";
    tally.textContent = `${matching.length.toLocaleString("en")} of ${counted(games.length, "game")}${shown}`;
    fill(list, matching.slice(0, MOST_LISTED).map(row));
  }

  const skipped = h(
    "details",
    { hidden: problems.length === 0 },
    h("summary", {}, `${counted(problems.length, "problem")} in the file`),
    problems.map((problem) => h("p", { class: "faint" }, problem)),
  );
  const body = [field("Search", search), tally, skipped, list];
  const { close } = openDialog("Choose a game", body, { kind: "listing" });
  search.addEventListener("input", show);
  show();
}

/**
 * The text without case or accents, so that "francois" finds "François".
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
