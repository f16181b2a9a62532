/** A live table comes with its players' backgammon ratings, but a variant has its own. */

import { request } from "../../lib/request.js";

/** @import { Seating } from "../protocol.js" */

const UNRATED = { rating: 1500, experience: 0 };
const PROVISIONAL_BELOW = 100;

/** @param {Seating} seating whose players are given their ratings in its variant */
export async function rateInVariant({ players, terms }) {
  const members = players.filter(({ guest }) => !guest);
  const rated = members.map(async (player) => {
    /** @type {{other_ratings: {pool: string, rating: number, experience: number}[]}} */
    const { other_ratings } = await request("GET", `/users/${player.name}`);
    const own = other_ratings.find(({ pool }) => pool === terms.variant) ?? UNRATED;
    Object.assign(player, { rating: own.rating, provisional: own.experience < PROVISIONAL_BELOW });
  });
  await Promise.allSettled(rated);
}
