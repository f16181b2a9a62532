/** Light or dark. A classic script, so that the choice applies before the first paint. */

{
  const KEY = "gammond:theme";
  const root = document.documentElement;

  try {
    root.dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Without storage the system's theme applies.
  }

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-switch-theme]"))) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    localStorage.setItem(KEY, root.dataset.theme);
  });
}
