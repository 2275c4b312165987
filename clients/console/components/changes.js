// Says what a previewed patch would change.

/** @import {Card, Operation, Preview, Prompt, State} from "./types.js" */
import { h } from "./dom.js";
import { combatant } from "./state.js";
import { gaugeText, nameOf, spoken, words } from "./words.js";

/** @type {Record<string, string>} */
const FACTS = {
  hp: "hit points",
  max_hp: "full hit points",
  at: "place",
  facing: "facing",
  conditions: "conditions",
  name: "name",
  side: "side",
  player: "player",
  initiative: "initiative",
  effects: "effects",
  powers: "powers",
};

/** @type {Record<string, string>} */
const VERDICTS = { open: "in question", upheld: "stands", overruled: "changed" };

/** @type {Record<string, string>} */
const SIGHTS = { open: "everything", masked: "no figures", hidden: "nothing" };

/** @param {any} value @returns {string} */
function said(value) {
  if (Array.isArray(value)) return value.map(said).join(", ") || "none";
  if (value?.name) return value.name + (typeof value.uses === "number" ? ` (${value.uses} left)` : "");
  return spoken(String(value ?? "none"));
}

/** @param {State} state @param {Prompt | null} prompt */
const awaited = (state, prompt) =>
  prompt ? `${nameOf(state, prompt.for)} to ${prompt.dice ? `roll ${prompt.dice}` : "choose"}` : "nobody";

/**
 * @param {State} state
 * @param {Operation & {value?: any}} operation
 * @returns {[string, unknown, unknown] | undefined} what, was, would be
 */
function change(state, { op, path, value }) {
  const steps = path.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const [, section, id = "", field] = steps;
  const name = nameOf(state, id);
  if (section === "round") return ["Round", state.round, value];
  if (section === "turn") return ["Turn", nameOf(state, state.turn) || null, nameOf(state, value) || null];
  if (section === "prompt") return ["Waiting for", awaited(state, state.prompt), awaited(state, value)];
  if (section === "disputes" && state.disputes[id])
    return ["The contested ruling", VERDICTS[state.disputes[id].status], VERDICTS[value?.status]];
  if (section === "pairs" && state.pairs[id] && value) return [name, state.pairs[id].state, value.state];
  if (section !== "combatants") return undefined;
  /** @type {Record<string, unknown> | undefined} */
  const facts = combatant(state, id);
  if (!field) return [value?.name ?? name, facts ? "present" : "absent", op === "remove" ? "absent" : "present"];
  if (field === "visibility") return [`${name}, the table sees`, SIGHTS[String(facts?.visibility)], SIGHTS[value]];
  if (field === "sheet") return [`${name}, sheet`, "as it is", "edited"];
  return FACTS[field] ? [`${name}, ${FACTS[field]}`, facts?.[field], value] : undefined;
}

/** @param {Card} card */
const linesOf = ({ gauges, tags }) => [...gauges.map(gaugeText), ...tags.map(({ text }) => text)];

/** @param {Card} card */
const notesOf = ({ arms }) => arms.flatMap(({ name, note }) => (note ? `${words(name)}: ${note}` : []));

/**
 * The lines that each card would lose and gain. Weapons' notes often repeat a tag, so they count only if nothing else changes.
 * @param {State} state @param {Preview["cards"]} cards @returns {[string, unknown, unknown][]}
 */
function cardChanges(state, cards) {
  return Object.entries(cards).map(([id, { before, after }]) => {
    const [was, now] = [before, after].map(String(linesOf(before)) === String(linesOf(after)) ? notesOf : linesOf);
    return [nameOf(state, id), was.filter((line) => !now.includes(line)), now.filter((line) => !was.includes(line))];
  });
}

/** @param {State} state @param {Preview} preview */
export function changes(state, { patch, cards }) {
  const rows = [...patch.map((operation) => change(state, operation)), ...cardChanges(state, cards)]
    .filter((row) => row !== undefined)
    .filter(([, was, now]) => said(was) !== said(now))
    .map(([what, was, now]) =>
      h("div", {}, h("dt", {}, what), h("dd", {}, h("span", { class: "d-muted" }, `${said(was)} → `), said(now))),
    );
  return rows.length
    ? h("dl", { class: "d-sum" }, rows)
    : h("p", { class: "d-muted" }, "The board would stay as it is.");
}
