/** Bringing a page up to date in place, so that focus, scrolling and what is typed all stay. */

const READERS_OWN = ["open", "aria-busy"];

/**
 * Children are matched by id, and otherwise in order. `data-keep` leaves an element as it is.
 * @param {Element} old
 * @param {Element} fresh which is taken apart
 */
export function patch(old, fresh) {
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  const chosen = old instanceof HTMLSelectElement ? old.value : "";
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (READERS_OWN.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const wanted = new Set([...fresh.children].map(({ id }) => id));
  for (const child of [...old.children]) if (child.id && !wanted.has(child.id)) child.remove();
  const [freshNodes, oldNodes] = [fresh, old].map((parent) => [...parent.childNodes]);
  let next = 0;
  for (const node of freshNodes) {
    // Spaces that are left over from a removed element must not shift what follows.
    while (node instanceof Element && oldNodes[next] instanceof Text) oldNodes[next++].remove();
    const present = oldNodes[next];
    if (present && isSameKind(present, node)) {
      if (present instanceof Element && node instanceof Element) patch(present, node);
      else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
      next++;
    } else old.insertBefore(node, present ?? null);
  }
  for (const node of oldNodes.slice(next)) node.remove();
  if (old instanceof HTMLSelectElement) old.value = chosen;
}

/**
 * @param {Node} first
 * @param {Node} second
 */
function isSameKind(first, second) {
  const [one, other] = [first, second].map((node) => (node instanceof Element ? node.id : ""));
  return first.nodeName === second.nodeName && one === other;
}
