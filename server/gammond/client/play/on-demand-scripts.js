/** What `onDemand` can load. This file holds only types, and no page loads it. */

/**
 * @typedef {{
 *   "account/entering": typeof import("./account/entering.js"),
 *   "account/own": typeof import("./account/own.js"),
 *   "lobby/activity": typeof import("./lobby/activity.js"),
 *   "lobby/challenge-link": typeof import("./lobby/challenge-link.js"),
 *   "lobby/conversation": typeof import("./lobby/conversation.js"),
 *   "lobby/play-out": typeof import("./lobby/play-out.js"),
 *   "lobby/player-dialog": typeof import("./lobby/player-dialog.js"),
 *   "lobby/your-turn": typeof import("./lobby/your-turn.js"),
 *   "lost-password": typeof import("./lost-password.js"),
 *   "notifications": typeof import("./notifications.js"),
 *   "push": typeof import("./push.js"),
 *   "table/menus": typeof import("./table/menus.js"),
 *   "table/tutor": typeof import("./table/tutor.js"),
 * }} Scripts
 */

export {};
