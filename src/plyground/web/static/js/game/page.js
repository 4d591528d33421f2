/** A game's page: the board, and the panels on either side of it. */

import { request } from "../api.js";
import { catalog, detailsOf } from "../catalog.js";
import { ApiError } from "../errors.js";
import { noteIfUnfinished } from "../home/unfinished.js";
import { analysisPanel } from "../learn/analysis.js";
import { explorerPanel } from "../learn/explorer.js";
import { reviewPanel } from "../learn/review.js";
import { tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { shortcuts } from "../ui/keys.js";
import { complain } from "../ui/notices.js";
import { recall } from "../ui/preferences.js";
import { actionBar } from "./actions.js";
import { moveList } from "./move-list.js";
import { narrate } from "./narration.js";
import { proposalBar } from "./proposal.js";
import { scoreboard } from "./scoreboard.js";
import { settings } from "./settings.js";
import { stage } from "./stage.js";
import { statusLine } from "./status.js";
import { Table } from "./table.js";
import { timeline } from "./timeline.js";
import { toolbox } from "./tools.js";

/** @import { Visit } from "../main.js" */
/** @import { Game } from "../shapes.js" */

/**
 * @param {HTMLElement} root
 * @param {Visit} visit
 */
export async function mount(root, { signal, parts: [id = ""], query }) {
  const [{ limits }, game] = await Promise.all([catalog(), enter(id, query.get("invite"), signal)]);
  const details = await detailsOf(game.game);
  signal.throwIfAborted();
  const table = new Table(game, details, limits, signal);

  const [analysis, review] = [analysisPanel(table), reviewPanel(table)];
  const panels = {
    Moves: moveList(table),
    Analysis: analysis,
    Review: review,
    Explore: explorerPanel(table),
  };
  const study = tabs("Study", panels, () => table.changed());
  study.open("Moves");
  const showReview = () => {
    study.open("Review");
    study.scrollIntoView({ block: "nearest" });
    return review.start();
  };
  const status = statusLine(table, showReview);
  const board = stage(table, status.prompt);
  const actions = actionBar(table);

  root.className = "game";
  root.append(
    h("h1", { class: "sr-only" }, game.title),
    board,
    h(
      "section",
      { class: "play-panel card", "aria-label": "Play" },
      scoreboard(table),
      proposalBar(table),
      status,
      actions,
      timeline(table),
      study,
    ),
    h(
      "section",
      { class: "about card", "aria-label": "Settings and tools" },
      h("h2", {}, game.title),
      settings(table),
      toolbox(table, board.rotate),
    ),
  );
  shortcuts({ a: () => study.open(analysis.hidden ? "Analysis" : "Moves") }, signal);
  narrate(table);
  table.onChange(() => noteIfUnfinished(table.game));
  table.changed();
  await table.follow();
}

/**
 * Takes the seat that an invitation offers. One that has been taken still lets its bearer watch.
 * @param {string} id
 * @param {string?} invite
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
async function enter(id, invite, signal) {
  const path = `api/games/${encodeURIComponent(id)}`;
  /** @type {Game} */
  const game = await request("GET", path, {}, signal);
  if (!invite) return game;
  const name = recall("name", "") || undefined;
  const seated = game.can_control
    ? game
    : await request("POST", `${path}/join`, { invite, name }, signal).catch((error) => {
        if (!(error instanceof ApiError)) throw error;
        complain(error);
        return game;
      });
  history.replaceState(null, "", `#/game/${id}`);
  return seated;
}
