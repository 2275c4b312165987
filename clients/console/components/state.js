// Looks things up in a fight's state.

/** @import {Combatant, Encounter, State, Terrain} from "./types.js" */

/**
 * Safe for any id, even "constructor".
 * @param {State} state @param {string | null | undefined} id @returns {Combatant | undefined}
 */
export function combatant(state, id) {
  return id && Object.hasOwn(state.combatants, id) ? state.combatants[id] : undefined;
}

/** @param {State} state */
export const peopleOnFoot = (state) => Object.values(state.combatants).filter(({ kind, riding }) => kind === "person" && !riding);

/** The people in the turn order for whom this seat may act. @param {Encounter} encounter */
export function ownPeople({ state, seat }) {
  return state.order.filter((id) => seat === "gm" || combatant(state, id)?.player === seat);
}

/** Who answers for a combatant. For a mount, its rider's player comes before its own. @param {State} state @param {string} id */
export function playerOf(state, id) {
  return combatant(state, state.pairs[id]?.rider)?.player ?? combatant(state, id)?.player ?? "gm";
}

/** Whether the fight is waiting for this seat. @param {{state?: State, seat: string}} encounter */
export function isAwaited({ state, seat }) {
  if (!state) return false;
  const next = state.prompt?.for ?? (state.status === "fighting" && state.turn);
  return Boolean(next && playerOf(state, next) === seat);
}

/** Empty if the fight has none. @param {State} state @returns {Terrain} */
export const terrainOf = (state) => /** @type {Terrain | null} */ (state.terrain) ?? {};

/** @param {State} state */
export const doorsOf = (state) => (terrainOf(state).walls ?? []).filter(({ kind }) => kind === "door");
