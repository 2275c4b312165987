// Brings combatants into the fight: typed in, from a preset, copied, or read from another tool's sheet.

/** @import {Cell, Combatant, Command} from "../components/types.js" */
/** @import {Spec} from "./combatant.js" */
/** @import {Fight} from "../fight/page.js" */
import { button, fill, h, labelled, select } from "../components/dom.js";
import { plain, sheetLabel } from "../components/plain.js";
import { attempt } from "../components/problems.js";
import { given, ownDefinition } from "../components/schemas.js";
import { combatant, peopleOnFoot } from "../components/state.js";
import { filePicker } from "../files.js";
import { combatantForm, filledIn } from "./combatant.js";
import { contextOf, openForm, remarks } from "./forms.js";
import { toast } from "../shell.js";

/** @typedef {{spec: Spec, notes?: string[]}} Source Where a form's first values come from. */
/** @typedef {[label: string, source: Source | undefined]} Option */

/** What a copy starts from: unhurt, without the number that copies get, and never more open to the table than a newcomer. @param {Combatant} who @returns {Spec} */
function copyOf({ name, kind, side, visibility, max_hp, preset, sheet, powers, orders }) {
  const stem = name.replace(/ \d+$/, "");
  const secrecy = visibility === "open" ? {} : { visibility };
  return { name: stem, kind, side, ...secrecy, hp: max_hp, preset, sheet, powers, orders };
}

/** @param {Combatant} who @returns {Option} */
const copyOption = (who) => [`A copy of ${who.name}`, { spec: copyOf(who) }];

/** @param {Source} source @returns {Option} */
const sheetOption = (source) => [`${source.spec.name}’s sheet`, source];

/** @param {Fight} fight @param {File} file @param {"person" | "mount"} [kind] @returns {Promise<Source>} */
async function readSheet({ service, ruleset, encounter }, file, kind) {
  const { combatant: spec, notes, defaulted } = await service.convert(file, ruleset.id, encounter.id, { kind });
  const guessed = defaulted.flatMap((line) => /^\w+(?= = )/.exec(line)?.[0] ?? []).map(sheetLabel);
  const usual = guessed.length ? [`Not on the sheet, so as usual: ${guessed.join(", ")}.`] : [];
  return { spec, notes: [...notes.map(plain), ...usual] };
}

/**
 * One combatant's part of the dialog, which is drawn anew when its source changes. A name that was typed stays.
 * @param {Fight} fight @param {Source | undefined} first @param {"new" | "ridden"} role
 */
function section(fight, first, role) {
  const context = contextOf(fight);
  const [main, rest] = [h("div", { class: "main" }), h("div", { class: "d-stack" })];
  /** @type {Spec} */
  let spec = {};
  /** @type {ReturnType<typeof combatantForm> | undefined} */
  let form;
  /** @param {Source | undefined} source */
  function show(source) {
    const { name, side, player, count } = form?.read() ?? {};
    const typed = Object.entries({ name, side, player, count }).filter(([key, value]) => value && value !== spec[key]);
    spec = filledIn(context, source?.spec ?? {});
    form = source && combatantForm(context, { ...spec, ...Object.fromEntries(typed) }, role);
    fill(main, form?.main);
    fill(rest, remarks("Check before play", source?.notes ?? []), form?.rest);
  }
  show(first);
  const recruit = ownDefinition(fight.schema, "Recruit");
  const read = () =>
    form && given(recruit, { kind: spec.kind, preset: spec.preset, marks: spec.marks, ...form.read() });
  return { main, rest, show, read };
}

/**
 * Chooses among the presets, copies of those in the fight, and a sheet.
 * @param {Fight} fight @param {"person" | "mount"} kind @param {string} label
 * @param {Option[]} firsts the first is chosen
 * @param {(source: Source | undefined) => void} show @param {HTMLElement} [beside] fields for the same row
 */
function sourcePicker(fight, kind, label, firsts, show, beside) {
  const presets = Object.entries(fight.ruleset.presets).filter(([, preset]) => preset.kind === kind);
  const present = Object.values(fight.encounter.state.combatants).filter((who) => who.kind === kind);
  /** @type {Option[]} */
  const all = [
    ...firsts,
    ...presets.map(([preset, { name }]) => /** @type {Option} */ ([name, { spec: { preset } }])),
    ...present.map(copyOption),
  ];
  // A crowd that is all alike is listed once.
  const contents = all.map(([, source]) => JSON.stringify(source));
  const options = all.filter((_, index) => contents.indexOf(contents[index]) === index);
  const showChosen = () => show(options[picker.selectedIndex]?.[1]);
  const picker = h(
    "select",
    { oninput: showChosen },
    options.map(([name]) => h("option", {}, name)),
  );
  const outlet = h("div", { class: "d-nested" });
  /** @param {File} file */
  async function take(file) {
    const option = sheetOption(await readSheet(fight, file, kind));
    options.push(option);
    picker.append(h("option", { selected: true }, option[0]));
    showChosen();
  }
  const files = filePicker((file) => attempt(outlet, () => take(file)));
  const fromSheet = h(
    "label",
    { class: "d-button" },
    kind === "mount" ? "Mount’s sheet…" : "From a sheet…",
    files,
  );
  showChosen();
  return h("div", { class: "d-fields source" }, labelled(label, picker), beside, fromSheet, outlet);
}

/** The first newcomer is selected, so that he is easy to find. @param {Fight} fight @param {Command} command */
async function bring(fight, command) {
  const before = fight.encounter.state.combatants;
  await fight.encounter.send(command);
  const first = Object.keys(fight.encounter.state.combatants).find((id) => !Object.hasOwn(before, id));
  if (first) fight.find(first);
}

/**
 * Someone on foot or, with a mount, in the saddle.
 * @param {Fight} fight @param {{at?: Cell, from?: Option, mount?: Option}} [start]
 */
export function addCombatant(fight, { at = fight.board.middle, from, mount: ridden } = {}) {
  const [person, mount] = [section(fight, undefined, "new"), section(fight, undefined, "ridden")];
  const anew = /** @type {Option} */ (["Scratch", { spec: {} }]);
  const content = [
    person.main,
    sourcePicker(fight, "person", "Start from", from ? [from, anew] : [anew], person.show),
    sourcePicker(
      fight,
      "mount",
      "Mount",
      [...(ridden ? [ridden] : []), ["None: on foot", undefined]],
      mount.show,
      mount.main,
    ),
    person.rest,
    mount.rest,
  ];
  const add = () => bring(fight, { type: "add", combatant: { ...person.read(), near: at }, mount: mount.read() });
  openForm("Add a combatant", content, "Add", add, { wide: true });
}

/**
 * A mount by itself, or under someone who is on foot. If it is given a cell, he goes to it.
 * @param {Fight} fight @param {{at?: Cell, from?: Option, other?: HTMLElement}} [start]
 */
export function addMount(fight, { at, from, other } = {}) {
  const mount = section(fight, undefined, "new");
  const riders = select([["", "Nobody"], ...peopleOnFoot(fight.encounter.state).map(({ id, name }) => [id, name])]);
  const source = sourcePicker(fight, "mount", "Mount", from ? [from] : [], mount.show, labelled("Rider", riders));
  function add() {
    const rider = riders.value;
    if (!rider) return bring(fight, { type: "add", combatant: { ...mount.read(), near: at ?? fight.board.middle } });
    const command = { type: "add", combatant: { ...mount.read(), rider } };
    return bring(fight, at ? { type: "batch", commands: [command, { type: "place", target: rider, at }] } : command);
  }
  return openForm("Add a mount", [source, other, mount.main, mount.rest], "Add", add, { wide: true });
}

/** A rider is copied with his mount. @param {Fight} fight @param {Combatant} who */
export function copyCombatant(fight, who) {
  const mount = combatant(fight.encounter.state, who.riding);
  if (who.kind === "mount") addMount(fight, { from: copyOption(who) });
  else addCombatant(fight, { at: who.at ?? undefined, from: copyOption(who), mount: mount && copyOption(mount) });
}

/** @param {Fight} fight @param {File} file @param {Cell} [at] where it was dropped @param {"person"} [kind] */
export async function addFromSheet(fight, file, at, kind) {
  const source = await readSheet(fight, file, kind).catch(toast);
  if (!source) return;
  const from = sheetOption(source);
  if (filledIn(contextOf(fight), source.spec).kind !== "mount") return addCombatant(fight, { at, from });
  const unsaddle = () => (dialog.close(), addFromSheet(fight, file, at, "person"));
  const other = h("div", {}, button("It is no mount: it fights on its own", unsaddle));
  /** @type {HTMLDialogElement} */
  const dialog = addMount(fight, { at, from, other });
}
