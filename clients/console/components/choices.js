// What a field may be set to, by name. A schema types these as plain text, and only the fight knows the rest.

/** @import {Context, Slot} from "./fields.js" */
import { terrainName } from "./plain.js";
import { combatant, doorsOf } from "./state.js";
import { words } from "./words.js";

/** @typedef {[value: unknown, label: string]} Choice */

const PEOPLE = ["actor", "actors", "rider", "riders", "after"];
const ANYONE = ["target", "targets", "toward", "by", "subject", "chain"];
/** For the values that every rule set has. @type {Record<string, Record<string, string>>} */
const VALUES = {
  visibility: { open: "Everything", masked: "No figures", hidden: "Nothing: hidden" },
  dice: { server: "The server rolls", ask: "We roll our own" },
  map: { enforced: "Checked", trusted: "Taken on trust" },
  turns: { ordered: "By initiative", free: "In any order" },
  choices: { orders: "Made for me", ask: "Ask me" },
  results: { gm: "The GM", players: "Players too" },
};

/** "war-elephant" becomes "War elephant". @param {unknown} value */
export const titled = (value) => words(String(value));

/** The name of a command, in a list or on its button. @param {string} type */
export const actionName = (type) => (type === "set_orders" ? "Give standing orders" : words(type));

/** @param {Iterable<unknown>} values @returns {Choice[]} */
const listed = (values) => [...new Set(values)].map((value) => [value, titled(value)]);

/** A stat is spelled as the rule set spells its test: "STR". @param {Context} context @param {Iterable<unknown>} values @returns {Choice[]} */
function withStats({ ruleset: { tests } }, values) {
  return listed(values).map(([value, label]) => [value, (label.length <= 3 && tests[String(value)]) || label]);
}

/** @param {Context} context @param {string} name @param {unknown[]} values a schema's `enum` @returns {Choice[]} */
export function enumerated(context, name, values) {
  const known = Object.entries(VALUES[name] ?? {});
  const fits = known.length === values.length && known.every(([value]) => values.includes(value));
  return fits ? known : withStats(context, values);
}

/** @param {Context} context @param {string} [kind] @returns {Choice[]} */
function combatants({ state }, kind) {
  const fitting = Object.values(state.combatants).filter((who) => !kind || who.kind === kind);
  return fitting.map(({ id, name }) => [id, name]);
}

/** @param {Context} context @param {"side" | "player"} fact */
const inUse = ({ state }, fact) => Object.values(state.combatants).flatMap((who) => who[fact] ?? []);

/** @type {Record<string, (context: Context) => Choice[]>} */
const CHOICES = {
  mount: (context) => combatants(context, "mount"),
  surprised: (context) => [...listed(inUse(context, "side")), ...combatants(context, "person")],
  winner: (context) => listed(inUse(context, "side")),
  door: ({ state }) => doorsOf(state).map((door) => [door.id, terrainName(door)]),
  facing: ({ ruleset }) => listed(ruleset.grid.facings),
  conditions: ({ ruleset }) => listed(Object.keys(ruleset.conditions)),
  test: ({ ruleset }) => Object.entries(ruleset.tests),
  rule: ({ ruleset }) => ruleset.rules.filter(({ steps }) => steps?.length).map(({ id, title }) => [id, title]),
  step: (context) => withStats(context, context.ruleset.rules.flatMap(({ steps = [] }) => steps).filter(Boolean)),
};

/** @param {Context} context @param {Slot} slot @returns {Choice[] | undefined} */
export function choicesOf(context, { name, choices }) {
  if (choices) return choices;
  if (PEOPLE.includes(name)) return combatants(context, "person");
  if (ANYONE.includes(name)) return combatants(context);
  return Object.hasOwn(CHOICES, name) ? CHOICES[name](context) : undefined;
}

/** Values to suggest for a text field, since a typing slip would make a new side or seat. @param {Context} context @param {Slot} slot */
export function suggestionsOf(context, { name, owner }) {
  const who = combatant(context.state, context.about);
  const names = (/** @type {readonly any[] | undefined} */ things) => things?.map((thing) => `${thing.name}`) ?? [];
  if (name === "side") return ["party", "foes", ...inUse(context, "side")];
  if (name === "player") return inUse(context, "player");
  if (name === "weapon") return names(who?.sheet?.weapons);
  if (name === "power") return names(who?.powers);
  return name === "name" && owner === "EndEffect" ? names(who?.effects) : [];
}

/** The choices that a standing order can make, as a field for each rule that asks. @param {Context} context */
export function orderSlots(context) {
  const asking = context.ruleset.rules.filter(({ choices }) => choices?.length);
  return asking.map(({ id, title, choices = [] }) => ({
    name: id,
    label: title,
    schema: { anyOf: [{ type: "string" }, { type: "null" }] },
    blank: "No order",
    choices: choices.flatMap((choice) => (choice === "<combatant>" ? combatants(context) : listed([choice]))),
  }));
}
