// Turns ids and numbers into words.

/** @import {Gauge, Ruleset, State} from "./types.js" */
import { combatant } from "./state.js";

/** "critical_success" becomes "Critical success". @param {string} id */
export function words(id) {
  if (id === "gm") return "GM";
  const spaced = id.replace(/_|(?<=[a-z])-(?=[a-z])/g, " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** "short-sword" becomes "short sword". Dice stay, as does a name with a space or a capital. @param {string} name */
export const spoken = (name) => (/^(?!\d*d\d)[a-z][a-z\d_-]*$/.test(name) ? name.replace(/[-_]/g, " ") : name);

/** "ac" becomes "AC". @param {string} name */
export function fieldName(name) {
  return name.length <= 2 && name !== "to" ? name.toUpperCase() : words(name);
}

/** @param {number} value */
export function signed(value) {
  return value < 0 ? `−${-value}` : `+${value}`;
}

/** What is possible never reads as 0%, nor what is unsure as 100%. @param {number} probability */
export function percent(probability) {
  const whole = Math.round(probability * 100);
  if (whole === 0 && probability > 0) return "<1%";
  return whole === 100 && probability < 1 - 1e-9 ? ">99%" : `${whole}%`;
}

/** @param {State} state @param {string | null | undefined} id */
export function nameOf(state, id) {
  return combatant(state, id)?.name ?? id ?? "";
}

/** @param {State} state @param {{subject: string, against?: string | null}} roll */
export function opponents(state, { subject, against }) {
  return nameOf(state, subject) + (against ? ` against ${nameOf(state, against)}` : "");
}

/** @param {string} seat */
export function seatName(seat) {
  return seat === "gm" ? "the GM" : seat;
}

/** @param {Ruleset | undefined} ruleset @param {string} id */
export function ruleTitle(ruleset, id) {
  return ruleset?.rules.find((rule) => rule.id === id)?.title ?? words(id.replace(/^.*\./, "").replaceAll("-", " "));
}

/** "A, B and C". @param {string[]} parts */
export const listed = (parts) => new Intl.ListFormat("en-GB").format(parts);

/** "Stun 40/70". @param {Gauge} gauge */
export const gaugeText = ({ label, value, most }) => `${label} ${value}${most ? `/${most}` : ""}`;

/** "Attack, damage". A short step may be a stat, and gets a capital. @param {{title: string, step?: string}} roll */
export function rollTitle({ title, step }) {
  return step ? `${title}, ${step.length <= 3 ? words(step) : spoken(step)}` : title;
}
