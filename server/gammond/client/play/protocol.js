/** The shapes of the JSON protocol that this client reads. protocol.md describes them. */

/** @import { Sides, Step } from "../board/position.js" */

/** @typedef {"single" | "gammon" | "backgammon"} Level */
/**
 * @typedef {object} Terms
 * @property {number} length 0 for an unlimited session
 * @property {boolean} rated
 * @property {boolean} crawford
 * @property {boolean} cube
 * @property {boolean} jacoby
 * @property {number} redoubles
 * @property {number} auto_doubles
 * @property {{reserve: number, delay: number} | null} clock
 * @property {boolean} correspondence
 * @property {string} [variant]
 */
/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string | null} display_name
 * @property {number} rating
 * @property {boolean} provisional
 * @property {boolean} guest
 * @property {boolean} bot
 * @property {boolean} house_bot
 * @property {boolean} ready
 * @property {string | null} away
 * @property {string | null} opponent
 * @property {string | null} client
 * @property {string} [role] only of oneself
 * @property {boolean} [second_factor] likewise
 */
/** @typedef {Player & {pr: number, variants: string[]}} Bot */
/** @typedef {{match: number, players: string[], terms: Terms, score: number[]}} LiveMatch */
/** @typedef {{why: string, blamed: number | null}} Adjournment */
/** @typedef {LiveMatch & Adjournment & {clock_runs: boolean, expires_at: string | null}} SavedMatch */
/**
 * @typedef {object} Invitation
 * @property {number} id
 * @property {string} from
 * @property {string} to
 * @property {Terms} terms
 * @property {number | null} resumes
 * @property {number | null} replaces
 * @property {string | null} expires_at
 */
/**
 * @typedef {object} Offer
 * @property {string} id
 * @property {string} name
 * @property {number} rating
 * @property {Terms} terms
 * @property {number | null} min_rating
 * @property {number | null} max_rating
 * @property {boolean} private
 * @property {boolean} people_only
 * @property {boolean} bot
 * @property {"free" | "playing" | "absent"} owner_is
 */
/** @typedef {{reserve_ms: number, delay_ms: number, allowance_ms: number, running: boolean}} Clock */
/** @typedef {{winner: number | null, points: number, level: Level, ending: string}} Result */
/** @typedef {{before: number, after: number}} RatingChange */
/**
 * @typedef {object} State pairs are by seat
 * @property {number} match
 * @property {number} seq
 * @property {string[]} players
 * @property {number} length
 * @property {number[]} score
 * @property {number} game
 * @property {boolean} crawford
 * @property {Sides} board
 * @property {string} variant of the present game
 * @property {number[][]} pinned
 * @property {number[]} hit
 * @property {"opening" | "roll" | "move" | "choose" | "doubled" | "over"} phase
 * @property {number} turn
 * @property {number[] | null} dice
 * @property {{value: number, owner: number | null}} cube
 * @property {{by: number, value: number, redoubles: number} | null} offer
 * @property {{by: number, level: Level} | null} resignation
 * @property {Result | null} result
 * @property {{winner: number | null, ending: string} | null} outcome
 * @property {Adjournment | null} saved
 * @property {boolean[]} disconnected
 * @property {Clock[] | null} clocks
 * @property {string} commitment
 * @property {string[]} nonces
 * @property {string[][]} allowed
 * @property {Level[][]} resign_levels
 */
/**
 * @typedef {object} TableEvent beyond `seq` and `kind`, each kind has only some of these
 * @property {number} seq
 * @property {string} kind
 * @property {number} seat
 * @property {number[]} dice
 * @property {number} die
 * @property {Step[]} steps
 * @property {boolean[]} hits
 * @property {number} game
 * @property {number} value
 * @property {Level} level
 * @property {Result} [result]
 * @property {boolean} [crawford] added by table/events.js, like the next two
 * @property {string} [variant]
 * @property {number} [redoubles]
 */
/** @typedef {{match: number, events: TableEvent[], state: State, ratings?: RatingChange[] | null}} Update */
/**
 * @typedef {object} Seating
 * @property {number} match
 * @property {"started" | "resumed" | "returned" | "opened" | "watching"} how
 * @property {number} seat one's own or, for a watcher, that of the player watched
 * @property {boolean} playing
 * @property {Player[]} players
 * @property {Terms} terms
 * @property {string[]} watchers
 * @property {(string | null)[]} holidays by seat, until when a correspondence clock stands
 */
/**
 * @typedef {object} ListedMatch a correspondence match; only the user's own have the last three
 * @property {number} match
 * @property {string[]} players
 * @property {Terms} terms
 * @property {number[]} score
 * @property {number} awaited
 * @property {"roll" | "move" | "choose" | "double" | "resignation"} decision
 * @property {string} deadline
 * @property {(string | null)[]} holidays
 * @property {Sides} board
 * @property {string} variant of the present game
 * @property {number[][]} pinned
 * @property {number[]} hit
 * @property {number[] | null} dice
 * @property {{value: number, owner: number | null}} cube
 * @property {number} seat
 * @property {string} opponent
 * @property {boolean} your_turn
 */
/**
 * @typedef {object} Welcome
 * @property {Player} you
 * @property {Record<string, unknown>} preferences
 * @property {string} motd
 * @property {number[]} matches
 * @property {SavedMatch[]} saved
 */

export {};
