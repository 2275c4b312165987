// The selected combatant: what this seat may see of it, and the GM's tools for it.

/** @import {Combatant, Command, State} from "../components/types.js" */
/** @import {Fight} from "./page.js" */
import { isOut } from "../board/figures.js";
import { openCommand } from "../components/commands.js";
import { button, fill, h, kept } from "../components/dom.js";
import { iconButton } from "../components/icons.js";
import { sheetLabel } from "../components/plain.js";
import { combatant, ownPeople } from "../components/state.js";
import { spoken, words } from "../components/words.js";
import { editingButtons } from "../prepare/editing.js";
import { applyEffect, callTest, changeHealth, changePair } from "./orders.js";
import { effectFacts, powerFacts } from "./powers.js";

/** @param {unknown} value @returns {string} */
function brief(value) {
  if (Array.isArray(value)) return value.map(brief).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "";
  if (value === null || typeof value !== "object") return spoken(String(value ?? ""));
  if ("name" in value) return brief(value.name);
  return Object.entries(value)
    .filter(([, part]) => brief(part))
    .map(([name, part]) => `${brief(name)} ${brief(part)}`)
    .join(", ");
}

/** @param {Combatant} who @param {boolean} [open] */
function facts({ sheet, initiative, facing }, open) {
  if (!sheet) return h("p", { class: "d-muted" }, "Only the GM sees this sheet.");
  const rows = Object.entries({ initiative, facing, ...sheet })
    .filter(([, value]) => brief(value))
    .map(([name, value]) => h("div", {}, h("dt", {}, sheetLabel(name)), h("dd", {}, brief(value))));
  return h("details", { open }, h("summary", {}, "The whole sheet"), h("dl", { class: "d-sum" }, rows));
}

/** Its effects, weapons and powers. @param {Fight} fight @param {Combatant} who @param {boolean} live */
function belongings(fight, who, live) {
  const { encounter, ruleset, cards, past } = fight;
  /** @param {string} name @param {unknown[]} facts @param {HTMLElement | false} [control] */
  const item = (name, facts, control) =>
    h("li", {}, h("span", {}, h("b", {}, words(name)), h("small", {}, facts.filter(Boolean).join(" · "))), control);
  const end = (/** @type {string} */ name) =>
    live &&
    encounter.seat === "gm" &&
    iconButton("close", `End ${name}`, () => fight.send({ type: "end_effect", target: who.id, name }));
  const { round } = (past ?? encounter).state;
  const lists = {
    Effects: who.effects.map((effect) => item(effect.name, effectFacts(effect, round), end(effect.name))),
    Weapons: cards.of(who.id).arms.map(({ name, skill, damage, note }) => item(name, [skill, damage, note])),
    Powers: (who.powers ?? []).map((power) => item(power.name, powerFacts(ruleset, power))),
  };
  return Object.entries(lists).map(
    ([title, items]) =>
      items.length > 0 && h("section", { "aria-label": title }, h("h4", {}, title), h("ul", {}, items)),
  );
}

/** @param {Fight} fight @param {Combatant} who */
function gmTools(fight, who) {
  const { encounter, schema } = fight;
  const target = who.id;
  const sender = (/** @type {string} */ label, /** @type {Command} */ command) =>
    button(label, () => fight.send(command), { "data-key": command.type });
  const opener = (/** @type {string} */ label, /** @type {() => void} */ open) =>
    button(label, open, { "data-key": label });
  const remove = opener("Remove…", () =>
    openCommand(encounter, schema, { title: `Remove: ${who.name}`, types: ["remove"], fixed: { target } }),
  );
  const edit = editingButtons(fight, who);
  if (who.visibility === "hidden") return [sender("Reveal", { type: "reveal", targets: [target] }), ...edit, remove];
  const { turn } = encounter.state;
  const waits = who.kind === "person" && turn && turn !== target && !isOut(fight.ruleset, who);
  return [
    opener("Damage…", () => changeHealth(fight, who, "damage")),
    opener("Heal…", () => changeHealth(fight, who, "heal")),
    opener("Test…", () => callTest(fight, who)),
    opener("Effect…", () => applyEffect(fight, who)),
    ...edit,
    sender("Hide", { type: "edit", target, set: { visibility: "hidden" } }),
    who.kind === "mount" && opener("Change state…", () => changePair(fight, who)),
    waits && sender("Give the turn", { type: "set_turn", actor: target }),
    remove,
  ];
}

/** @param {Fight} fight @param {HTMLElement} element @param {State} state */
export function drawCard(fight, element, state) {
  const { encounter, actions } = fight;
  const who = combatant(state, fight.selected);
  element.hidden = !who;
  if (!who) return fill(element);
  const live = state === encounter.state;
  const mayAct = live && state.round > 0 && state.options.turns === "free" && ownPeople(encounter).includes(who.id);
  const buttons = [
    mayAct && button("Act as", () => actions.choose(who.id), { "data-key": "act as" }),
    ...(live && encounter.seat === "gm" ? gmTools(fight, who) : []),
  ];
  const header = h(
    "header",
    {},
    h("h3", {}, who.name),
    iconButton("close", "Close the sheet", () => fight.select(undefined)),
  );
  const sheet = kept("sheet", [who.sheet, who.initiative, who.facing], (before) => facts(who, before?.open));
  return fill(element, header, h("div", { class: "d-row" }, buttons), belongings(fight, who, live), sheet);
}
