// The form for one combatant, new or old: who it is, its weapons, its figures and its powers.

/** @import {Child} from "../components/dom.js" */
/** @import {Context, Slot} from "../components/fields.js" */
/** @import {Schema} from "../components/types.js" */
import { fill, fold, h } from "../components/dom.js";
import { fields } from "../components/fields.js";
import { only, ownDefinition, without } from "../components/schemas.js";

/** @typedef {Record<string, any>} Spec A combatant, as far as it is known. */
/** @typedef {"new" | "ridden" | "stored"} Role One that is `ridden` is new, and takes its side and place from its rider. */

const MAIN = {
  new: ["name", "side", "player", "hp", "count"],
  ridden: ["name", "hp"],
  stored: ["name", "side", "player", "hp", "max_hp"],
};
const MORE = {
  new: ["visibility", "max_hp", "facing", "initiative", "dice", "choices", "conditions", "orders"],
  ridden: ["max_hp", "conditions"],
  stored: ["visibility", "initiative", "dice", "choices", "conditions", "orders", "marks"],
};
const PEOPLE_ONLY = ["initiative", "orders", "choices"];

/** The spec, with its preset's values wherever it has none. @param {Context} context @param {Spec} spec @returns {Spec} */
export function filledIn({ ruleset }, spec) {
  const preset = ruleset.presets[spec.preset];
  if (!preset) return spec;
  const { name, kind, hp, sheet } = preset;
  return { name, kind, hp, ...spec, sheet: { .../** @type {object} */ (sheet), ...spec.sheet } };
}

/** @param {Spec} spec @param {Role} role @returns {Record<string, Partial<Slot>>} */
function wording({ kind }, role) {
  const stored = role === "stored";
  return {
    name: { required: true, label: role === "ridden" ? "Mount’s name" : undefined },
    side: { hint: "", stored, blank: kind === "mount" ? "Its rider’s" : "Party or foes" },
    player: { hint: "", blank: "The GM" },
    hp: { hint: "", stored, blank: "As the rules give", label: role === "ridden" ? "Mount’s hit points" : undefined },
    max_hp: { hint: "", stored, blank: "The same" },
    count: { hint: "", blank: "1" },
    visibility: {
      hint: stored ? "" : "As usual: everything of a player’s, and no figures of yours.",
      blank: "As usual",
    },
    facing: { hint: "", blank: "Toward the foe" },
    initiative: { hint: "Highest goes first.", blank: "As the rules give" },
    dice: { hint: "", blank: "As in Options" },
    choices: { hint: "", label: "Choices", blank: "As in Options" },
    conditions: { hint: "" },
    orders: { hint: "What to choose, so that nobody is asked." },
    powers: { hint: "Spells, potions and the like." },
  };
}

/** @param {Context} context @param {Schema} sheet @param {Spec} spec */
function sheetParts(context, sheet, spec) {
  const gear = Object.keys(sheet.properties).filter((name) => sheet.properties[name].items?.$ref);
  return [only(sheet, gear), without(sheet, gear)].map((part) => fields(context, part, spec.sheet));
}

/** Hit points alone put no newcomer out of the fight. @param {Context} context @param {Spec} spec */
function spentWarning({ ruleset }, { hp, conditions = [] }) {
  const spent = typeof hp === "number" && hp <= 0 && !ruleset.out.some((out) => conditions.includes(out));
  const advice = "For one who is down, also tick a condition, such as Unconscious.";
  return spent && h("p", { class: "d-warning" }, `With ${hp} hit points it still joins able to fight. ${advice}`);
}

/**
 * @param {Context} context @param {Spec} spec @param {Role} role
 * @returns {{main: HTMLElement, rest: Child, read: () => Spec}}
 */
export function combatantForm(context, spec, role) {
  const { root, ruleset } = context;
  const isMount = spec.kind === "mount";
  const presets = Object.values(ruleset.presets);
  const countless = presets.length > 0 && presets.every(({ hp }) => hp === null);
  const idle = [
    ...(isMount ? PEOPLE_ONLY : []),
    ...(countless ? ["hp", "max_hp"] : []),
    ruleset.grid.facings.length ? "" : "facing",
  ];
  const schema = without(role === "stored" ? root.$defs.Changes : ownDefinition(root, "Recruit"), idle);
  const part = (/** @type {string[]} */ names) => fields(context, only(schema, names), spec, wording(spec, role));
  const [main, powers, more] = [MAIN[role], ["powers"], MORE[role]].map(part);
  const [gear, figures] = sheetParts(context, ownDefinition(root, isMount ? "MountSheet" : "Sheet"), spec);
  const { note } = ruleset.presets[spec.preset] ?? {};
  const about = note && h("p", { class: "d-muted" }, note);
  const rest =
    role === "ridden"
      ? fold("Mount’s figures", about, figures.element, gear.element, powers.element, more.element)
      : [gear.element, powers.element, fold("Figures", about, figures.element), fold("More", more.element)];
  const read = () => ({
    ...main.read(),
    ...powers.read(),
    ...more.read(),
    sheet: { ...figures.read(), ...gear.read() },
  });
  if (role !== "stored") {
    const warning = h("div", { class: "d-nested spent", role: "status" });
    const warn = () => fill(warning, spentWarning(context, read()));
    for (const { element } of [main, more]) element.addEventListener("input", warn);
    main.element.append(warning);
    warn();
  }
  return { main: main.element, rest, read };
}
