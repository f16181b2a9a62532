/** A visitor who came from another page to log in goes back to it, once the dialogs are closed. */

const next = new URLSearchParams(location.search).get("next");

if (next?.startsWith("/")) {
  const goBack = () => {
    // Behind our own origin, no `next` can name another site.
    if (!document.querySelector("dialog[open]")) location.replace(location.origin + next);
  };
  document.addEventListener("close", goBack, { capture: true });
}
