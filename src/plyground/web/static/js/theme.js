/** Light or dark. A classic script, so that it runs before the first paint. */
{
  const KEY = "plyground.theme";
  const PAGE_COLOURS = { light: "#f3f1ec", dark: "#161719" };
  const system = matchMedia("(prefers-color-scheme: dark)");

  /** @param {boolean} isDark */
  const apply = (isDark) => {
    const theme = isDark ? "dark" : "light";
    document.documentElement.dataset.theme = theme;
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", PAGE_COLOURS[theme]);
    document.dispatchEvent(new Event("themechange"));
  };

  const restore = () => {
    let chosen = null;
    try {
      chosen = JSON.parse(localStorage.getItem(KEY) ?? "null");
    } catch {
      // A browser that refuses storage follows the system.
    }
    apply(chosen ? chosen === "dark" : system.matches);
  };

  system.addEventListener("change", restore);
  document.addEventListener("choosetheme", (event) => {
    apply(/** @type {CustomEvent} */ (event).detail === "dark");
  });
  restore();
}
