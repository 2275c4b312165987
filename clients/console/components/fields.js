// Forms from a JSON Schema. A control reads as the whole value that it shows; `given` and `differing` pare that down.

/** @import {Choice} from "./choices.js" */
/** @import {Ruleset, Schema, State} from "./types.js" */
import { choicesOf, enumerated, orderSlots, suggestionsOf, titled } from "./choices.js";
import { fill, fold, h, labelled, select } from "./dom.js";
import { choice, number, numbers, text, tick } from "./inputs.js";
import { folded, group, nounOf, optional, rows, ticks } from "./lists.js";
import { sheetLabel } from "./plain.js";
import {
  commandsOf,
  commandTypes,
  given,
  inferred,
  nullable,
  PLUMBING,
  presetsOf,
  variants,
  without,
} from "./schemas.js";

/** @typedef {{element: HTMLElement, read: () => any}} Control */
/** @typedef {{root: Schema, ruleset: Ruleset, state: State, about?: string}} Context `about` is a combatant's id. */
/**
 * @typedef {object} Slot A field, and how to show it.
 * @property {string} name
 * @property {Schema} schema
 * @property {any} [value]
 * @property {boolean} [required]
 * @property {boolean} [stored] Its value is in the fight already, so it can be emptied only if it may be null.
 * @property {string} [owner] The title of the object that it is a field of.
 * @property {string} [label]
 * @property {string} [hint]
 * @property {string} [blank] What leaving it empty means.
 * @property {Choice[]} [choices]
 */

/** Folded away, unless they are required. */
const SELDOM = ["force", "modifiers", "result", "path"];
/** Lists in which order or repeats matter, so that ticks would not do. */
const ORDERED = ["steps", "chain"];
/** @type {Choice[]} */
const YES_NO = [
  [true, "Yes"],
  [false, "No"],
];

/** @param {Context} context @param {Slot[]} slots @param {string[]} [seldom] @returns {Control} */
function form(context, slots, seldom = []) {
  const controls = slots.map((slot) => ({ slot, ...field(context, slot) }));
  const isFolded = (/** @type {Slot} */ { name, required }) => seldom.includes(name) && !required;
  const [usual, rest] = [false, true].map((wanted) =>
    controls.filter(({ slot }) => isFolded(slot) === wanted).map(({ element }) => element),
  );
  const grid = (/** @type {HTMLElement[]} */ elements) => {
    const rank = (/** @type {Element} */ one) => (one.matches(".d-ticked") ? 1 : one.matches(".d-field") ? 0 : 2);
    return h("div", { class: "d-fields" }, ...elements.toSorted((a, b) => rank(a) - rank(b)));
  };
  const element = grid(usual);
  if (rest.length) element.append(fold("More", grid(rest)));
  const entries = () => controls.map(({ slot, read }) => [slot.name, read()]);
  return { element, read: () => Object.fromEntries(entries().filter(([, value]) => value !== undefined)) };
}

/**
 * A control for each property of an object.
 * @param {Context} context @param {Schema} schema @param {Record<string, any> | null} [values]
 * @param {Record<string, Partial<Slot>>} [overrides] by the property's name
 */
export function fields(context, schema, values, overrides = {}) {
  const slots = Object.entries(/** @type {Record<string, Schema>} */ (schema.properties)).map(([name, property]) => ({
    name,
    schema: property,
    owner: schema.title,
    value: values?.[name] === undefined ? property.default : values[name],
    required: schema.required?.includes(name),
    label: schema.title?.endsWith("Sheet") ? sheetLabel(name) : undefined,
    ...overrides[name],
  }));
  return form(context, slots, schema.title?.startsWith("Effect") ? [] : SELDOM);
}

/** Draws `build`'s control anew for each choice. @param {string} label @param {string[][]} options @param {string} chosen @param {(choice: string, first: boolean) => Control} build */
export function switched(label, options, chosen, build) {
  const body = h("div");
  let inner = build(chosen, true);
  const picker = select(options, chosen, { oninput: () => fill(body, (inner = build(picker.value, false)).element) });
  fill(body, inner.element);
  return {
    element: h("div", { class: "d-stack d-switched" }, labelled(label, picker), body),
    read: () => inner.read(),
  };
}

/** A weapon or the like: one that the rule set lists, with any changes. @param {Context} context @param {Schema} kind @param {Record<string, any>} presets @param {any} value */
function fromPreset(context, kind, presets, value) {
  const { preset, ...own } =
    typeof value === "string" ? { preset: value } : (value ?? { preset: Object.keys(presets)[0] });
  const began = { ...presets[preset], ...own };
  const names = Object.keys(presets);
  const chosen = preset ?? names.find((name) => presets[name].name === began.name) ?? "";
  const options = names.map((name) => [name, titled(name)]);
  return switched("Based on", [...options, ["", "Something else"]], chosen, (name, first) =>
    fields(context, kind, first ? began : presets[name], { name: { required: true } }),
  );
}

/** @param {Context} context @param {Schema} schema @param {Schema} kind @param {any} value */
function object(context, schema, kind, value) {
  const presets = presetsOf(context.root, schema);
  return presets ? fromPreset(context, kind, presets, value) : fields(context, kind, value);
}

/** A command within another. @param {Context} context @param {Slot} slot */
function command(context, slot) {
  const types = [...commandTypes(context.root, "plays"), ...commandTypes(context.root, "tools")];
  const options = types.map((type) => [type, titled(type)]);
  const { element, read } = switched("Action", options, options[0][0], (type) => {
    const schema = without(commandsOf(context.root).get(type) ?? {}, PLUMBING);
    const inner = fields(context, schema);
    return { element: inner.element, read: () => ({ type, ...given(schema, inner.read()) }) };
  });
  return { element: group(slot, element), read };
}

/** @param {Context} context @param {Slot} slot @param {Schema} array @returns {Control} */
function list(context, slot, { items = {}, prefixItems }) {
  if (prefixItems) return numbers(slot, prefixItems.length);
  const kinds = variants(context.root, items);
  const kind = kinds.find(({ properties }) => properties);
  if (kind) {
    const hasName = "name" in kind.properties;
    return rows(slot, (value) => {
      const item = object(context, items, kind, value);
      return hasName ? folded(item, nounOf(slot), value === undefined) : item;
    });
  }
  const choices = kinds[0]?.enum ? enumerated(context, slot.name, kinds[0].enum) : choicesOf(context, slot);
  if (choices && !ORDERED.includes(slot.name)) return ticks(slot, choices, slot.name === "conditions");
  return rows(slot, (value) => field(context, { name: slot.name, schema: items, value, required: true }));
}

/** An object whose keys no schema lists as properties. @param {Context} context @param {Slot} slot @param {Schema} kind */
function mapping(context, slot, { propertyNames, additionalProperties }) {
  /** @type {Slot[]} */
  const slots =
    slot.name === "orders"
      ? orderSlots(context)
      : (propertyNames?.enum ?? Object.keys(slot.value ?? {})).map((/** @type {string} */ name) => ({
          name,
          label: titled(name),
          schema: additionalProperties ?? inferred(slot.value[name]),
        }));
  const inner = form(
    context,
    slots.map((one) => ({ ...one, value: slot.value?.[one.name] })),
  );
  const element = group(slot, inner.element);
  element.hidden = !slots.length;
  const kept = (/** @type {[string, unknown]} */ [name, value]) => value !== null || name in (slot.value ?? {});
  return { element, read: () => Object.fromEntries(Object.entries(inner.read()).filter(kept)) };
}

/** @param {Context} context @param {Slot} slot @returns {Control} */
function field(context, slot) {
  const kinds = variants(context.root, slot.schema);
  const first = kinds.find(({ type }) => type === "array" && Array.isArray(slot.value)) ?? kinds[0] ?? {};
  const kind = kinds.find(({ properties }) => properties);
  if (first.oneOf) return command(context, slot);
  if (kind) {
    const build = () => object(context, slot.schema, kind, slot.value);
    if (nullable(slot.schema) || !(slot.required || slot.schema.default)) return optional(slot, build);
    const { element, read } = build();
    return { element: group(slot, element), read };
  }
  if (first.type === "array") return list(context, slot, first);
  if (first.type === "object") return mapping(context, slot, first);
  if (first.type === "boolean") return nullable(slot.schema) ? choice(slot, YES_NO) : tick(slot);
  if (first.enum) return choice(slot, slot.choices ?? enumerated(context, slot.name, first.enum));
  if (kinds.length === 1 && ["integer", "number"].includes(first.type)) return number(slot, first);
  const choices = first.type === "string" && choicesOf(context, slot);
  if (choices) return choice(slot, choices);
  return text(slot, kinds, [...suggestionsOf(context, slot), ...kinds.flatMap((one) => one.enum ?? [])]);
}
