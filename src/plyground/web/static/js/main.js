/** Shows the page that the address names, and keeps the masthead and the connection's notice. */

import { onStatus } from "./api.js";
import { catalog } from "./catalog.js";
import { UserError } from "./errors.js";
import { iconButton, relabel } from "./ui/controls.js";
import { byId, fill, h, set } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { messageOf, showError } from "./ui/notices.js";
import { savePreference } from "./ui/preferences.js";

/** @typedef {{signal: AbortSignal, parts: string[], query: URLSearchParams}} Route */
/** @typedef {{mount: (root: HTMLElement, route: Route) => unknown}} Page */

/** @type {Map<string, () => Promise<Page>>} by the first part of the address after "#/" */
const PAGES = new Map(
  Object.entries({
    "": () => import("./home/page.js"),
    games: () => import("./home/my-games.js"),
    game: () => import("./game/page.js"),
    new: () => import("./home/quick-start.js"),
  }),
);

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...parts] = path.split("/");
  const root = h("div");
  document.title = "Plyground";
  for (const link of document.querySelectorAll("a")) {
    set(link, { "aria-current": link.hash === `#/${name}` ? "page" : null });
  }
  try {
    const page = await (PAGES.get(name)?.() ?? ownPageOf(name)).catch(notLoaded);
    if (signal.aborted) return;
    fill(byId("page"), root);
    await page.mount(root, { signal, parts, query: new URLSearchParams(query) });
  } catch (error) {
    if (!signal.aborted) fill(byId("page"), errorPage(error));
  }
}

/**
 * The page of a game that is not played on a board.
 * @param {string} name
 * @returns {Promise<Page>}
 */
async function ownPageOf(name) {
  const entry = (await catalog()).games.find(({ page }) => page === name && page !== "board");
  if (!entry) throw new UserError("there is no such page");
  return import(`./${entry.page}/page.js`);
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function notLoaded(error) {
  if (error instanceof UserError) throw error;
  throw new UserError("part of the page could not be fetched. Check the connection, and reload");
}

/** @param {unknown} error */
function errorPage(error) {
  return h(
    "div",
    { class: "empty dead-end" },
    icon("warning"),
    h("h1", {}, "This page cannot be shown"),
    h("p", {}, messageOf(error)),
    h("a", { class: "button primary", href: "#/" }, "Choose a game"),
  );
}

function themeSwitch() {
  const other = () => (document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  const made = iconButton("moon", "Theme", () => {
    savePreference("theme", other());
    document.dispatchEvent(new CustomEvent("choosetheme", { detail: other() }));
  });
  const show = () => {
    const label = `Switch to the ${other()} theme`;
    set(made, { "aria-label": label, title: label });
    relabel(made, null, other() === "dark" ? "moon" : "sun");
  };
  document.addEventListener("themechange", show);
  show();
  return made;
}

onStatus(({ state, message, progress }) => {
  const isTrouble = state !== "loading";
  const notice = h(
    "div",
    { class: isTrouble ? "toast warning" : "toast" },
    isTrouble && icon("warning"),
    message ?? (isTrouble ? "Offline. Reconnecting…" : "Loading…"),
    state === "loading" && h("progress", { value: progress, "aria-label": "Loading" }),
  );
  fill(byId("connection"), state !== "ready" && notice);
  if (state === "ready" && document.querySelector(".dead-end")) route();
});

byId("tools").append(themeSwitch());
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});
addEventListener("hashchange", () => {
  byId("page").focus({ preventScroll: true });
  scrollTo(0, 0);
  route();
});
// A game is nearly always next, so its page is fetched while the user chooses.
route()
  .then(PAGES.get("game"))
  .catch(() => {});
