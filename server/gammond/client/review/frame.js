/** What every page of players and matches does: local dates, and logging in. */

import { localiseDates, useReadersZone } from "./dates.js";

localiseDates(document);
useReadersZone();

// The address is read at the last moment, since stepping through a match changes it.
for (const type of ["click", "auxclick", "contextmenu"]) {
  document.addEventListener(type, ({ target }) => {
    const link = target instanceof Element && target.closest("a[href$='#login']");
    if (!link) return;
    const next = location.pathname + location.search + location.hash;
    link.setAttribute("href", `/?${new URLSearchParams({ next })}#login`);
  });
}

// A page that Back takes from memory may show a login, or imports, that have changed since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// So may this one, once another tab has logged in or out.
new BroadcastChannel("gammond:login").onmessage = () => location.reload();
