/** This browser's push subscription. */

import { _ } from "../lib/words.js";
import { request } from "./socket.js";

/** Not without HTTPS, nor on an iPhone until the site is on its home screen. */
export const canPush = "serviceWorker" in navigator && "PushManager" in window;

export async function ownSubscription() {
  const registration = canPush ? await navigator.serviceWorker.getRegistration() : undefined;
  return (await registration?.pushManager.getSubscription()) ?? null;
}

/** @param {string} serverKey */
export async function subscribe(serverKey) {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error(_("This browser blocks the site's notifications. Allow them in its settings."));
  }
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe(); // it may be for another key
  const options = { userVisibleOnly: true, applicationServerKey: serverKey };
  const subscription = await pushManager.subscribe(options).catch(() => {
    throw new Error(_("This browser cannot reach its push service."));
  });
  try {
    await tellServer(subscription);
  } catch (error) {
    await subscription.unsubscribe();
    throw error;
  }
}

/** If the server cannot be told, it finds out from the push service. */
export async function unsubscribe() {
  const subscription = await ownSubscription();
  if (!subscription) return;
  await request("push_unsubscribe", { endpoint: subscription.endpoint }).catch(() => {});
  await subscription.unsubscribe();
}

/** Browsers change their subscriptions, and a new password makes the server forget them. */
export async function renew() {
  const subscription = await ownSubscription();
  if (subscription) await tellServer(subscription).catch(() => {});
}

/** @param {PushSubscription} subscription */
function tellServer(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  return request("push_subscribe", { endpoint, keys });
}
