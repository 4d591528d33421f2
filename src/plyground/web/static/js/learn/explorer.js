/** The moves that a file's games have played from the position shown, and those games. */

import { request } from "../api.js";
import { tints } from "../boards/drawing.js";
import { createGame } from "../catalog.js";
import { sourceOf } from "../game/load.js";
import { button, iconButton, once } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, refill } from "../ui/dom.js";
import { messageOf, showError } from "../ui/notices.js";
import { counted, signed } from "../ui/wording.js";

/** @import { GameStore } from "../game/store.js" */
/** @typedef {{number: number, title: string, result: number?, ply: number}} Listed */
/**
 * @typedef {object} Continuation
 * @property {string} move
 * @property {number} games
 * @property {number} first
 * @property {number} draws
 * @property {number} second
 * @property {string[]} mirrors
 * @property {string?} opening
 * @property {Listed[]} listed
 */
/** @typedef {{token: string, count: number, problems: string[], moves: Continuation[]}} Found */
/** @typedef {{source: Record<string, unknown>, token?: string}} Archive */

// A share that is smaller than this has no room for its figure.
const LEAST_LABELLED_SHARE = 0.18;

/** @type {Map<string, Archive>} by game, so that a file stays loaded from one game to the next */
const archives = new Map();

/** @param {GameStore} store */
export function explorerPanel(store) {
  const chooser = h("input", { type: "file", multiple: true, hidden: true });
  const choose = button("Choose a file of games", () => chooser.click(), { icon: "load" });
  const summary = h("p", { class: "faint", role: "status" });
  const list = h("div", { class: "continuations" });
  const element = h("div", { class: "explorer", hidden: true }, summary, list, choose, chooser);
  let asking = new AbortController();
  /** @type {string?} */
  let subject = null;

  /** @param {string} text */
  function say(text) {
    summary.textContent = text;
    refill(list, null, () => null);
  }

  /** @param {AbortSignal} signal */
  async function show(signal) {
    const archive = archives.get(store.game.game);
    if (!archive) return say("See what was played here in an archive, or in your own games.");
    if (!archive.token) say(`Reading ${archive.source.name}…`);
    try {
      const found = await ask(store, archive, signal);
      const here = found.moves.reduce((sum, { games }) => sum + games, 0).toLocaleString("en");
      summary.textContent = `${here} of ${counted(found.count, "game")} in ${archive.source.name}`;
      refill(list, found, () => [
        ...found.moves.map((each) => row(store, archive, each)),
        found.problems.length > 0 && problems(found.problems),
      ]);
    } catch (error) {
      if (signal.aborted) return;
      if (!archive.token) archives.delete(store.game.game);
      say(messageOf(error));
    }
  }

  function update() {
    const wanted = element.hidden ? null : store.shownLine;
    if (wanted === subject) return;
    subject = wanted;
    asking.abort();
    asking = new AbortController();
    // Until the answer comes, the rows are another position's.
    list.inert = true;
    const signal = AbortSignal.any([asking.signal, store.signal]);
    if (wanted !== null) show(signal).then(() => (list.inert = signal.aborted && list.inert));
  }

  /** @param {File[]} files */
  async function take(files) {
    if (!files.length) return;
    archives.set(store.game.game, { source: await sourceOf(files, store.limits.upload_bytes) });
    subject = null;
    update();
  }

  chooser.addEventListener("change", () => {
    take([...(chooser.files ?? [])]).catch(showError);
    chooser.value = "";
  });
  store.onChange(update);
  return element;
}

/**
 * Asks for the moves played here. The file is sent again if the server has dropped its index.
 * @param {GameStore} store
 * @param {Archive} archive
 * @param {AbortSignal} signal
 * @returns {Promise<Found>}
 */
async function ask(store, archive, signal) {
  const { ply } = store.frame;
  /** @param {Record<string, unknown>} file */
  const post = (file) => request("POST", store.path("explore"), { ply, ...file }, signal);
  const known = archive.token && (await post({ token: archive.token }));
  const found = known && !known.needs_file ? known : await post(archive.source);
  archive.token = found.token;
  return found;
}

/**
 * @param {GameStore} store
 * @param {Archive} archive
 * @param {Continuation} found
 */
function row(store, archive, found) {
  const { move, games, first, draws, second, mirrors, opening } = found;
  const [one, other] = store.game.sides;
  const results = `${one} won ${first}, ${draws} drawn, ${other} won ${second}`;
  const play = h(
    "button",
    {
      class: "continuation",
      onclick: () => store.canMove && store.move(move),
      title: mirrors.length ? `With its mirror images: ${mirrors.join(", ")}` : null,
    },
    h("strong", {}, move),
    h("span", { class: "count" }, games.toLocaleString("en")),
    other && h("span", { class: "sr-only" }, results),
    other && shares(store, [first, draws, second], results),
    opening && h("span", { class: "faint name" }, opening),
  );
  const listGames = () => openGames(store, archive, found);
  return h("div", { class: "row" }, play, iconButton("book", `Games with ${move}`, listGames));
}

/**
 * @param {GameStore} store
 * @param {number[]} counts the first player's wins, the draws and the second player's wins
 * @param {string} title
 */
function shares({ game }, counts, title) {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const parts = counts.map((count, index) =>
    h(
      "span",
      { class: ["first", "drawn", "second"][index], style: { "flex-grow": String(count) } },
      count >= LEAST_LABELLED_SHARE * total &&
        count > 0 &&
        h("b", {}, `${Math.round((100 * count) / total)}%`),
    ),
  );
  const style = tints(game.layout);
  return h("span", { class: "shares", style, title, "aria-hidden": "true" }, total > 0 && parts);
}

/** @param {string[]} texts */
function problems(texts) {
  const paragraphs = texts.map((text) => h("p", { class: "faint" }, text));
  return h("details", {}, h("summary", {}, "Some games were left out"), paragraphs);
}

/**
 * @param {GameStore} store
 * @param {Archive} archive
 * @param {Continuation} found
 */
function openGames({ game }, archive, { move, games, listed }) {
  /** @param {Listed} entry */
  const open = async ({ number, ply }) => {
    const source = { ...archive.source, game: game.game, pick: number };
    const { record } = await request("POST", "api/files", source);
    const seats = game.sides.map(() => "human");
    const current = record.moves.slice(0, ply + 1);
    location.hash = await createGame({ record: { ...record, current }, seats });
    close();
  };
  /** @param {number?} result */
  const outcome = (result) => (result === null ? "" : result ? signed(result) : "Draw");
  const rows = listed.map((entry) =>
    h(
      "button",
      { onclick: once(() => open(entry)) },
      h("span", { class: "faint" }, entry.number),
      h("span", { class: "grow" }, entry.title || `Game ${entry.number}`),
      h("span", { class: "faint" }, outcome(entry.result)),
    ),
  );
  const shown = listed.length < games ? `; the first ${listed.length} are shown` : "";
  const tally = h(
    "p",
    { class: "faint" },
    `${counted(games, "game")}${shown}. Results are for ${game.sides[0]}.`,
  );
  const body = [tally, fill(h("div", { class: "found" }), rows)];
  const { close } = openDialog(`Games with ${move}`, body, { kind: "listing" });
}
