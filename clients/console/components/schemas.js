// Finds its way about a rule set's JSON Schema.

/** @import {Schema} from "./types.js" */

/** The commands that the general form leaves out, since they have controls of their own. */
const ELSEWHERE = [
  ...["answer", "contest", "uphold", "overrule", "strike", "undo", "redo", "begin", "finish", "add", "edit", "place"],
  ...["use", "act", "delay", "roll", "note", "test", "damage", "heal", "apply_effect", "end_effect", "reveal", "auto"],
  ...["open_door", "close_door", "set_terrain", "edit_terrain", "set_options", "set_turn", "end_turn", "end_round"],
  ...["rename", "trigger"],
  // Only a program can write these.
  ...["batch", "replace"],
];
/** The fields of a command that no form shows. */
export const PLUMBING = ["type", "id", "expect", "accept_drops", "accept_new_rules"];

/** @param {Schema} root @param {string} name such as "Sheet", without the rule set's prefix @returns {Schema} */
export const ownDefinition = (root, name) =>
  root.$defs[
    root.properties.options.$ref
      .split("/")
      .at(-1)
      .replace(/Options$/, name)
  ];

/** @param {Schema} root @returns {Map<string, Schema>} each command's schema, by its type */
export function commandsOf(root) {
  const union = Object.values(/** @type {Record<string, Schema>} */ (root.$defs)).find((one) => one.discriminator);
  const mapping = Object.entries(/** @type {Record<string, string>} */ (union?.discriminator.mapping ?? {}));
  return new Map(mapping.map(([type, $ref]) => [type, resolved(root, { $ref })]));
}

/**
 * The types of the commands that a combatant plays, or of the GM's tools.
 * @param {Schema} root
 * @param {"plays" | "tools"} kind
 */
export function commandTypes(root, kind) {
  return [...commandsOf(root)]
    .filter(([type]) => !ELSEWHERE.includes(type))
    .filter(([, { required }]) => Boolean(required?.includes("actor")) === (kind === "plays"))
    .map(([type]) => type);
}

/** @param {Schema} root @param {Schema} schema @returns {Schema} */
function resolved(root, schema) {
  return schema.$ref ? resolved(root, root.$defs[schema.$ref.split("/").at(-1)]) : schema;
}

/** What a value may be, other than null. @param {Schema} root @param {Schema} schema @returns {Schema[]} */
export function variants(root, schema) {
  const plain = resolved(root, schema);
  if (plain.anyOf) return plain.anyOf.flatMap((/** @type {Schema} */ part) => variants(root, part));
  return plain.type === "null" ? [] : [plain];
}

/** @param {Schema} schema */
export const nullable = ({ anyOf }) => Boolean(anyOf?.some((/** @type {Schema} */ { type }) => type === "null"));

/** Each ready-made value in full, by name. @param {Schema} root @param {Schema} schema @returns {Record<string, any> | undefined} */
export function presetsOf(root, schema) {
  const parts = [schema, ...(schema.anyOf ?? [])].map((part) => resolved(root, part));
  return parts.find((part) => part["x-presets"])?.["x-presets"];
}

/** An object's schema with just these properties, in this order. @param {Schema} schema @param {string[]} names */
export function only(schema, names) {
  const present = names.filter((name) => name in schema.properties);
  return { ...schema, properties: Object.fromEntries(present.map((name) => [name, schema.properties[name]])) };
}

/** @param {Schema} schema @param {string[]} names @returns {Schema} */
export function without(schema, names) {
  const rest = Object.keys(schema.properties).filter((name) => !names.includes(name));
  return only(schema, rest);
}

/** A schema for a value that has none, such as a mark. @param {any} value @returns {Schema} */
export function inferred(value) {
  if (Array.isArray(value)) return { type: "array", items: inferred(value[0] ?? "") };
  return { type: value === null ? "string" : typeof value };
}

/** @param {unknown} one @param {unknown} other */
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A form's values, without the optional ones that equal their defaults. @param {Schema} schema @param {Record<string, any>} values */
export function given({ properties, required = [] }, values) {
  const says = (/** @type {[string, unknown]} */ [name, value]) =>
    required.includes(name) || !same(value, properties[name]?.default);
  return Object.fromEntries(Object.entries(values).filter(says));
}

/**
 * What must be merged into `before` to give `after`. Null strikes an entry out.
 * @param {Record<string, any>} before @param {Record<string, any>} after @returns {Record<string, any>}
 */
export function differing(before, after) {
  const nests = (/** @type {unknown} */ value) => value?.constructor === Object;
  const changed = Object.keys({ ...before, ...after }).filter((name) => !same(before[name], after[name]));
  const change = (/** @type {string} */ name) =>
    nests(before[name]) && nests(after[name]) ? differing(before[name], after[name]) : (after[name] ?? null);
  return Object.fromEntries(changed.map((name) => [name, change(name)]));
}
