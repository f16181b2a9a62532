/** Shows what the server pushes. It caches nothing, so a page is never older than the server. */

// The project's types are those of a page, which cannot be loaded beside a worker's.
const worker = /** @type {any} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, path, tag } = event.data.json();
  const options = { body, tag, renotify: true, data: path, icon: "/site/icon-192.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data, location.origin).href));
});

/**
 * A window that shows something else is left alone: it may hold a live match.
 * @param {string} url
 */
async function show(url) {
  /** @type {{ url: string, focus(): Promise<unknown> }[]} */
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (windows.find((each) => each.url === url)?.focus() ?? worker.clients.openWindow(url));
}
