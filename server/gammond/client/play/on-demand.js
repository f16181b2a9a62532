/** Scripts that the first board does without. */

import { RequestFailed } from "../lib/request.js";
import { _ } from "../lib/words.js";

/** @import { Scripts } from "./on-demand-scripts.js" */

/** @type {Map<string, Promise<any>>} */
const loads = new Map();

/**
 * Throws `RequestFailed`, and tries again at the next call.
 * @template {keyof Scripts} Name
 * @param {Name} name
 * @returns {Promise<Scripts[Name]>}
 */
export function onDemand(name) {
  const load =
    loads.get(name) ??
    import(`./${name}.js`)
      .catch(() => import(`./${name}.js?${Date.now()}`)) // a failed address stays failed
      .catch((error) => {
        loads.delete(name);
        if (!(error instanceof TypeError)) throw error;
        throw new RequestFailed(_("Part of the page did not load. Try again, or reload it."), true);
      });
  loads.set(name, load);
  return load;
}
