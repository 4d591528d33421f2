/** Opens a game or a position from a file or from pasted text. Many games make a list to search. */

import { request } from "../api.js";
import { catalog, detailsOf, startGame } from "../catalog.js";
import { button, field, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { complain, notify } from "../ui/notices.js";
import { counted } from "../ui/wording.js";

/** @import { Game } from "../shapes.js" */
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
export function openLoad(current) {
  const pasted = h("textarea", { rows: 5, spellcheck: "false", placeholder: "f5 d6 c3 …" });
  const chooser = h("input", { type: "file", multiple: true, class: "sr-only" });
  const dropZone = h(
    "label",
    { class: "drop-zone" },
    chooser,
    icon("load"),
    h("strong", {}, "Choose a file"),
    h("span", { class: "faint" }, "or drop it here: Plyground, PGN, GGF, WTHOR, OBF or moves"),
  );
  const loadPasted = () => load({ text: pasted.value }, current, close);
  const encoding = select(ENCODINGS, ENCODINGS[0].value, () => {});
  const rare = h(
    "details",
    {},
    h("summary", {}, "An older file?"),
    h("p", { class: "faint" }, "WTHOR's names are in its .JOU and .TRN files: choose them too."),
    field("Encoding", encoding),
  );
  const body = [dropZone, field("Or paste a game or a position", pasted), rare];
  const { close } = openDialog("Load", body, {
    buttons: [button("Load", loadPasted, { kind: "primary" })],
  });

  /** @param {File[]} files */
  const loadFiles = async (files) =>
    files.length && load({ ...(await sourceOf(files)), encoding: encoding.value }, current, close);
  chooser.addEventListener("change", () => {
    loadFiles([...(chooser.files ?? [])]).catch(complain);
    chooser.value = "";
  });
  dropZone.addEventListener("dragover", (event) => event.preventDefault());
  dropZone.addEventListener("drop", (event) => {
    event.preventDefault();
    loadFiles([...(event.dataTransfer?.files ?? [])]).catch(complain);
  });
}

/**
 * @param {File[]} files
 * @returns {Promise<Source>}
 */
async function sourceOf(files) {
  const most = (await catalog()).limits.upload_bytes;
  if (files.reduce((sum, file) => sum + file.size, 0) > most) {
    throw new Error(`that is too large; the limit is ${most / 1e6} MB`);
  }
  const [main, ...others] = files.filter((file) => !NAME_FILES.test(file.name));
  if (!main || others.length) throw new Error("choose one file of games");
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
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * @param {Source} source
 * @param {Game | undefined} current
 * @param {() => void} closeDialog
 */
async function load(source, current, closeDialog) {
  const found = await request("POST", "api/files", { ...source, game: current?.game });
  if (found.record)
    await startGame({ record: found.record, seats: await seatsFor(found, current) });
  closeDialog();
  if (!found.record) {
    openList(found.games, found.problems, (pick, close) =>
      load({ ...source, pick }, current, close),
    );
  } else if (found.problems.length && !source.pick) notify(found.problems[0]);
}

/**
 * A finished game is for study, under its own players' names.
 * @param {{games: {game: string, result: string?}[]}} found
 * @param {Game} [current]
 */
async function seatsFor({ games: [{ game, result }] }, current) {
  if (current?.game !== game || result !== null) {
    return Array((await detailsOf(game)).players).fill("human");
  }
  return current.seats.map((seat) => (seat.human ? "human" : seat.player));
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
      { onclick: () => onPick(number, close) },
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
 * Without case or accents, so that "francois" finds "François".
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
