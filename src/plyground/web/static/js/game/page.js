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
import { showError } from "../ui/notices.js";
import { loadPreference } from "../ui/preferences.js";
import { actionBar } from "./actions.js";
import { moveList } from "./move-list.js";
import { narrate } from "./narration.js";
import { proposalBar } from "./proposal.js";
import { scoreboard } from "./scoreboard.js";
import { settings } from "./settings.js";
import { stage } from "./stage.js";
import { statusLine } from "./status.js";
import { GameStore } from "./store.js";
import { timeline } from "./timeline.js";
import { toolbox } from "./tools.js";

/** @import { Route } from "../main.js" */
/** @import { Game } from "../types.js" */

/**
 * @param {HTMLElement} root
 * @param {Route} route
 */
export async function mount(root, { signal, parts: [id = ""], query }) {
  const [{ limits }, game] = await Promise.all([catalog(), enter(id, query.get("invite"), signal)]);
  const details = await detailsOf(game.game);
  signal.throwIfAborted();
  const store = new GameStore(game, details, limits, signal);

  const [analysis, review] = [analysisPanel(store), reviewPanel(store)];
  const panels = {
    Moves: moveList(store),
    Analysis: analysis,
    Review: review,
    Explore: explorerPanel(store),
  };
  const study = tabs("Study", panels, () => store.changed());
  study.open("Moves");
  const showReview = () => {
    study.open("Review");
    study.scrollIntoView({ block: "nearest" });
    return review.start();
  };
  const status = statusLine(store, showReview);
  const board = stage(store, status.prompt);
  const actions = actionBar(store);

  root.className = "game";
  root.append(
    h("h1", { class: "sr-only" }, game.title),
    board,
    h(
      "section",
      { class: "play-panel card", "aria-label": "Play" },
      scoreboard(store),
      proposalBar(store),
      status,
      actions,
      timeline(store),
      study,
    ),
    h(
      "section",
      { class: "about card", "aria-label": "Settings and tools" },
      h("h2", {}, game.title),
      settings(store),
      toolbox(store, board.rotate),
    ),
  );
  shortcuts({ a: () => study.open(analysis.hidden ? "Analysis" : "Moves") }, signal);
  narrate(store);
  store.onChange(() => noteIfUnfinished(store.game));
  store.changed();
  await store.follow();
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
  const name = loadPreference("name", "") || undefined;
  const seated = game.can_control
    ? game
    : await request("POST", `${path}/join`, { invite, name }, signal).catch((error) => {
        if (!(error instanceof ApiError)) throw error;
        showError(error);
        return game;
      });
  history.replaceState(null, "", `#/game/${id}`);
  return seated;
}
