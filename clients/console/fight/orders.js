// The forms that a table reaches for in the middle of a fight. Whatever a rule set adds to their commands is folded below.

/** @import {Child} from "../components/dom.js" */
/** @import {Combatant, Command} from "../components/types.js" */
/** @import {Fight} from "./page.js" */
import { openDialog } from "../components/dialog.js";
import { fill, fold, h, labelled, needed, select, tickBox } from "../components/dom.js";
import { fields } from "../components/fields.js";
import { gmModifiers } from "../components/inputs.js";
import { proposal } from "../components/proposal.js";
import { commandsOf, given as stated, PLUMBING, without } from "../components/schemas.js";
import { peopleOnFoot } from "../components/state.js";
import { nameOf, words } from "../components/words.js";
import { contextOf } from "../prepare/forms.js";

const NEVER_ASKED = [...PLUMBING, "force", "modifiers"];

/**
 * Opens a dialog for one command, with these controls and a fold for the command's other fields.
 * @param {Fight} fight
 * @param {{title: string, verb: string, controls: Child[], read: () => Command, plain?: boolean}} form
 *   `read` must name every field that the controls cover, even if it is undefined, to keep it out of the fold.
 */
export function openOrder(fight, { title, verb, controls, read, plain }) {
  const { encounter, schema } = fight;
  const known = read();
  const own = without(commandsOf(schema).get(known.type) ?? {}, [...NEVER_ASKED, ...Object.keys(known)]);
  const rest = Object.keys(own.properties).length ? fields(contextOf(fight), own) : undefined;
  const more = rest && fold("More", rest.element);
  const close = () => dialog.close();
  const parts = {
    read: () => ({ ...stated(own, rest?.read() ?? {}), ...read() }),
    verb,
    plain,
    onDone: close,
    onCancel: close,
  };
  const dialog = openDialog(
    title,
    proposal(encounter, { fields: h("div", { class: "d-stack" }, ...controls, more), ...parts }),
  );
  /** @type {HTMLElement | null} */ (dialog.querySelector("select, input"))?.focus();
  return dialog;
}

/** @param {...Child} controls */
const row = (...controls) => h("div", { class: "d-fields" }, ...controls);

/** @param {HTMLInputElement | HTMLSelectElement} input */
const given = (input) => input.value.trim() || undefined;

/** @param {string} none @param {string[][]} options */
const optional = (none, options) => select([["", none], ...options]);

/** @param {Fight} fight @param {string[]} ids */
const named = ({ encounter }, ids) => ids.map((id) => [id, nameOf(encounter.state, id)]);

/** @param {Fight} fight */
const sidesOf = ({ encounter }) => [...new Set(Object.values(encounter.state.combatants).map(({ side }) => side))];

const edges = () =>
  optional(
    "Neither",
    ["advantage", "disadvantage"].map((edge) => [edge, words(edge)]),
  );

/** @param {Fight} fight @param {Combatant} who @param {"damage" | "heal"} type */
export function changeHealth(fight, who, type) {
  const [amount, reason] = [needed({ placeholder: "7, or 2d6+1" }), h("input", { autocomplete: "off" })];
  const by = optional("Nobody", named(fight, fight.encounter.state.order));
  function read() {
    const text = amount.value.trim();
    const [points, dice] = /^\d+$/.test(text) ? [Number(text), undefined] : [undefined, text];
    return { type, target: who.id, amount: points, dice, by: given(by), reason: given(reason) };
  }
  const controls = [row(labelled("Amount", amount), labelled("From", by)), labelled("Reason", reason)];
  openOrder(fight, { title: `${words(type)}: ${who.name}`, verb: words(type), controls, read });
}

/** @param {Fight} fight @param {Combatant} who */
export function callTest(fight, who) {
  const { tests, edges: hasEdges } = fight.ruleset;
  const [test, edge, blind] = [select(Object.entries(tests)), edges(), tickBox("Behind the screen")];
  const bonus = h("input", { type: "number", placeholder: "0" });
  const read = () => ({
    type: "test",
    target: who.id,
    test: test.value,
    edge: given(edge),
    // A rule set's own fields for naming the test.
    stat: undefined,
    skill: undefined,
    blind: blind.box.checked,
    modifiers: gmModifiers(bonus),
  });
  const controls = [
    row(labelled("Test", test), labelled("Modifier", bonus), hasEdges && labelled("Advantage", edge)),
    blind.element,
  ];
  openOrder(fight, { title: `Test: ${who.name}`, verb: "Roll", controls, read });
}

const PAIR_CHANGES = [
  ["spook", "It is spooked"],
  ["calm", "It calms down"],
  ["flee", "It flees"],
  ["rein_in", "It is reined in"],
  ["catch", "It is caught"],
  ["unseat", "Its rider is thrown"],
  ["dismount", "Its rider gets off"],
  ["mount", "Someone gets on"],
];

/** @param {Fight} fight @param {Combatant} mount */
export function changePair(fight, mount) {
  const { state } = fight.encounter;
  const riders = peopleOnFoot(state).map(({ id, name }) => [id, name]);
  const rider = select(riders, state.pairs[mount.id].rider ?? "");
  const [who, beside] = [labelled("Who gets on?", rider), h("div")];
  const mounting = () => change.value === "mount";
  const change = select([["", "—"], ...PAIR_CHANGES], "", {
    required: true,
    oninput: () => fill(beside, mounting() && who),
  });
  const read = () => ({
    type: "trigger",
    mount: mount.id,
    name: change.value,
    rider: mounting() ? given(rider) : undefined,
  });
  const controls = [labelled("What happens?", change, "Whatever the rules attach to it follows."), beside];
  openOrder(fight, { title: `Change state: ${mount.name}`, verb: "Make it so", controls, read });
}

/** @param {Fight} fight @param {Combatant} who */
export function applyEffect(fight, who) {
  const number = (/** @type {object} */ more) => h("input", { type: "number", placeholder: "0", ...more });
  const [name, rounds] = [needed({ maxlength: 100 }), number({ min: 1, placeholder: "Until ended" })];
  const [own, against, buffer, edge] = [number({}), number({}), number({ min: 0 }), edges()];
  const condition = optional(
    "None",
    Object.keys(fight.ruleset.conditions).map((id) => [id, words(id)]),
  );
  const secret = tickBox("Keep it from the players");
  function read() {
    const modifiers = [
      (own.valueAsNumber || edge.value) && { value: own.valueAsNumber || undefined, edge: given(edge) },
      against.valueAsNumber && { value: against.valueAsNumber, against: true },
    ];
    const effect = {
      name: name.value.trim(),
      rounds: rounds.valueAsNumber || undefined,
      conditions: condition.value ? [condition.value] : [],
      modifiers: modifiers.filter(Boolean),
      temp_hp: buffer.valueAsNumber || undefined,
      secret: secret.box.checked,
    };
    return { type: "apply_effect", target: who.id, effect };
  }
  const controls = [
    row(labelled("Name", name), labelled("Rounds", rounds), labelled("Condition", condition)),
    row(
      labelled("To its rolls", own),
      labelled("To rolls against it", against),
      labelled("Temporary hit points", buffer),
      fight.ruleset.edges && labelled("Advantage", edge),
    ),
    secret.element,
  ];
  openOrder(fight, { title: `Effect: ${who.name}`, verb: "Apply", controls, read });
}

/** @param {Fight} fight */
export function rollDice(fight) {
  const [dice, reason, blind] = [needed({ placeholder: "2d6+1" }), needed(), tickBox("Behind the screen")];
  const read = () => ({ type: "roll", dice: dice.value, reason: reason.value.trim(), blind: blind.box.checked });
  const controls = [
    row(labelled("Dice", dice), labelled("What for", reason)),
    fight.encounter.seat === "gm" && blind.element,
  ];
  openOrder(fight, { title: "Roll dice", verb: "Roll", controls, read, plain: true });
}

/** @param {Fight} fight */
export function writeNote(fight) {
  const [text, secret] = [needed(), tickBox("Keep it from the players")];
  const read = () => ({ type: "note", text: text.value.trim(), secret: secret.box.checked });
  openOrder(fight, {
    title: "A note in the chronicle",
    verb: "Write it",
    controls: [labelled("Note", text), secret.element],
    read,
    plain: true,
  });
}

/** @param {Fight} fight @param {string} actor */
export function improvise(fight, actor) {
  const text = needed({ placeholder: "Cuts the rope of the bridge" });
  const read = () => ({ type: "act", actor, text: text.value.trim() });
  const controls = [labelled("What do you do?", text, "It takes the turn’s action, and the GM judges it.")];
  openOrder(fight, { title: nameOf(fight.encounter.state, actor), verb: "Do it", controls, read, plain: true });
}

/** Those after whom the actor might take his turn. @param {Fight} fight @param {string} actor */
export function yetToAct({ encounter: { state } }, actor) {
  return state.order.filter((id) => id !== actor && state.combatants[id].acted < state.round);
}

/** @param {Fight} fight @param {string} actor */
export function delay(fight, actor) {
  const after = select(named(fight, yetToAct(fight, actor)));
  const read = () => ({ type: "delay", actor, after: after.value });
  openOrder(fight, {
    title: nameOf(fight.encounter.state, actor),
    verb: "Delay",
    controls: [labelled("Act after", after)],
    read,
  });
}

/** @param {Fight} fight */
export function beginWithSurprise(fight) {
  const sides = sidesOf(fight).map((side) => ({ side, ...tickBox(words(side)) }));
  const read = () => ({ type: "begin", surprised: sides.filter(({ box }) => box.checked).map(({ side }) => side) });
  const controls = [
    h("p", {}, "Who is surprised? They lose their turns in the first round."),
    sides.map(({ element }) => element),
  ];
  openOrder(fight, { title: "Begin with a surprise", verb: "Begin", controls, read, plain: true });
}

/** @param {Fight} fight */
export function finish(fight) {
  const { standing } = fight.encounter.state;
  const winner = optional(
    "Nobody",
    sidesOf(fight).map((side) => [side, words(side)]),
  );
  winner.value = standing.length === 1 ? standing[0] : "";
  const read = () => ({ type: "finish", winner: given(winner) });
  const controls = [labelled("Who won?", winner, "Undo takes this back.")];
  openOrder(fight, { title: "Finish the fight", verb: "Finish", controls, read, plain: true });
}

/** Takes one play out of the past, and runs the rest again. @param {Fight} fight @param {number} seq */
export function strike(fight, seq) {
  const reason = needed({ "data-reason": true });
  const read = () => ({ type: "strike", seq, reason: reason.value.trim() });
  return openOrder(fight, {
    title: `Strike entry ${seq}`,
    verb: "Strike",
    controls: [labelled("Reason", reason)],
    read,
  });
}
