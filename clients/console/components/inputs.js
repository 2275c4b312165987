// The controls that hold one value. Each shows the value that it gives, so a form never hides a default.

/** @import {Choice} from "./choices.js" */
/** @import {Control, Slot} from "./fields.js" */
/** @import {Schema} from "./types.js" */
import { h, labelled, select, tickBox } from "./dom.js";
import { hintOf, labelOf } from "./plain.js";
import { nullable } from "./schemas.js";

const CELL = String.raw`\s*-?\d+(\s*[,; ]\s*-?\d+)`;
let lists = 0;

/** @param {Slot} slot */
export const nameOfSlot = ({ name, label }) => label ?? labelOf(name);

/** These have a description that only repeats the label. */
const SELF_EVIDENT = ["name", "halves"];

/** @param {Slot} slot */
export const hintOfSlot = ({ name, hint, schema }) => hint ?? (SELF_EVIDENT.includes(name) ? "" : hintOf(schema));

/**
 * @param {Slot} slot @param {HTMLInputElement | HTMLSelectElement} input @param {(text: string) => unknown} parse
 * @returns {Control}
 */
function control(slot, input, parse) {
  const emptied = nullable(slot.schema) ? null : slot.schema.default;
  input.required = Boolean(slot.required) || (emptied === undefined && input.value !== "" && Boolean(slot.stored));
  const read = () => (input.value.trim() || slot.name === "reason" ? parse(input.value.trim()) : emptied);
  return { element: labelled(nameOfSlot(slot), input, hintOfSlot(slot)), read };
}

/** A drop-down list. It has a blank entry only if the field is still unset or may be null. @param {Slot} slot @param {Choice[]} known */
export function choice(slot, known) {
  const given = slot.value !== undefined && slot.value !== null;
  /** @type {Choice[]} */
  const choices =
    given && !known.some(([value]) => value === slot.value) ? [...known, [slot.value, `${slot.value}`]] : known;
  const options = choices.map(([, label], index) => [String(index), label]);
  if (!given || nullable(slot.schema)) options.unshift(["", slot.blank ?? "—"]);
  const input = select(options, String(choices.findIndex(([value]) => value === slot.value)));
  return control(slot, input, (index) => choices[Number(index)][0]);
}

/** @param {string} label @param {boolean} checked @param {string} [hint] */
export function tickField(label, checked, hint) {
  const { box, element } = tickBox(label, { checked });
  return { box, element: h("div", { class: "d-field d-ticked" }, element, hint ? h("small", {}, hint) : null) };
}

/** @param {Slot} slot @returns {Control} */
export function tick(slot) {
  const { box, element } = tickField(nameOfSlot(slot), Boolean(slot.value), hintOfSlot(slot));
  return { element, read: () => box.checked };
}

/** @param {Slot} slot */
const placeholderOf = ({ blank, schema }) => blank ?? (schema.default === null ? undefined : schema.default);

/** @param {Slot} slot @param {Schema} kind */
export function number(slot, { type, minimum, maximum }) {
  const limits = { min: minimum, max: maximum, step: type === "number" && "any" };
  const input = h("input", { type: "number", value: slot.value, placeholder: placeholderOf(slot), ...limits });
  return control(slot, input, Number);
}

/** What was typed in a number field, as a command's list of modifiers. @param {HTMLInputElement} input */
export const gmModifiers = ({ valueAsNumber: value }) => (value ? [{ value, reason: "The GM’s modifier" }] : []);

/** A cell, or another row of whole numbers. @param {Slot} slot @param {number} length */
export function numbers(slot, length) {
  const example = [3, 4, 5, 6].slice(0, length).join(", ");
  const form = { pattern: `${CELL}{${length - 1}}\\s*`, title: `${length} whole numbers, such as ${example}` };
  const input = h("input", { value: slot.value?.join(", "), placeholder: `such as ${example}`, ...form });
  return control(slot, input, (typed) => typed.split(/[,;\s]+/).map(Number));
}

/** @param {Slot} slot @param {Schema[]} kinds @param {string[]} suggestions */
export function text(slot, kinds, suggestions) {
  const list = suggestions.length > 0 && `d-suggestions-${lists++}`;
  const limits = { maxlength: kinds[0]?.maxLength, autocomplete: "off", list };
  const input = h("input", { value: slot.value, placeholder: placeholderOf(slot), ...limits });
  const mayCount = kinds.some(({ type }) => type === "integer");
  const made = control(slot, input, (typed) => (mayCount && /^[-+]?\d+$/.test(typed) ? Number(typed) : typed));
  const options = [...new Set(suggestions)].map((value) => h("option", { value }));
  if (list) made.element.append(h("datalist", { id: list }, options));
  return made;
}
