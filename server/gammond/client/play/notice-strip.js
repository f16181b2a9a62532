/** Shortens the lobby by the height of its notices, and keeps the reader's place in it. */

import { find } from "../lib/dom.js";

new ResizeObserver(() => {
  const { documentElement: root, body } = document;
  const height = document.querySelector("main > #notices")?.clientHeight ?? 0;
  const place = root.scrollTop || body.scrollTop;
  root.classList.toggle("has-notices", height > 0);
  root.style.setProperty("--notices", `${height}px`);
  (height ? body : root).scrollTop = place;
}).observe(find("#notices"));
