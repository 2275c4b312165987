// A roll before or after it falls: its dice, its modifiers and its chances.

/** @import {Chance, FirstRoll, Preview, Roll, State, Term} from "./types.js" */
import { h, svg } from "./dom.js";
import { listed, nameOf, opponents, percent, rollTitle, signed, spoken, words } from "./words.js";

/** @type {Record<string, string>} */
const OUTLINES = { 4: "24,3 47,43 1,43", 8: "24,1 47,24 24,47 1,24", 10: "24,1 46,20 42,34 24,47 6,34 2,20" };
const MANY_SIDED = "24,1 44.5,12.5 44.5,35.5 24,47 3.5,35.5 3.5,12.5";
const DICE_SHOWN = 24;

/** @param {Roll} roll */
export function dice({ dice, faces }) {
  const sides = dice.split("d")[1] ?? "";
  const drawn = faces.slice(0, DICE_SHOWN).map((face) => {
    const outline =
      sides === "6"
        ? svg("rect", { x: 4, y: 4, width: 40, height: 40, rx: 8 })
        : svg("polygon", { points: OUTLINES[sides] ?? MANY_SIDED });
    const number = svg("text", { x: 24, y: sides === "4" ? 31 : 24.5 }, face);
    return svg("svg", { viewBox: "0 0 48 48" }, outline, number);
  });
  const rest = faces.length > DICE_SHOWN && `and ${faces.length - DICE_SHOWN} more`;
  return h("div", { class: "d-dice", role: "img", "aria-label": `${dice}: ${faces.join(", ")}` }, drawn, rest);
}

/** @param {Term} term */
export function effect({ value, edge, dice = 0, times = 1 }) {
  const parts = [edge && words(edge), dice && `${signed(dice)}d`, times !== 1 && `×${times}`, value && signed(value)];
  return parts.filter(Boolean).join(", ") || "+0";
}

/**
 * @param {Pick<FirstRoll, "base" | "modifiers" | "target"> & {natural?: number | null, total?: number | null}} roll
 */
export function sum({ natural, base, modifiers, total, target }) {
  /**
   * @param {string} label
   * @param {string | number | null | undefined} value
   * @param {string} [kind]
   * @param {string} [title]
   */
  const row = (label, value, kind, title) =>
    value !== null && value !== undefined && h("div", { class: kind, title }, h("dt", {}, label), h("dd", {}, value));
  const terms = modifiers.map((term) => row(term.reason ?? term.title, effect(term), "d-term", term.summary));
  const parts = [row("Base", base || null), ...terms];
  // Where the dice stand as they fell, the base and the modifiers made the number that they had to beat.
  const added = modifiers.reduce((sum, term) => sum + term.value, base ?? 0);
  const madeTarget = added !== 0 && (typeof natural === "number" ? total === natural : added === target);
  const rows = madeTarget
    ? [...parts, row("Target", target, "d-total"), row("Dice", natural)]
    : [row("Dice", natural), ...parts, row("Total", total, "d-total"), row("Target", target)];
  return h("dl", { class: "d-sum" }, rows);
}

/** @param {Record<string, Chance>} odds */
const isAmount = (odds) => Object.keys(odds).every((key) => /^-?\d+$/.test(key));

/** @param {Record<string, Chance>} odds */
function mean(odds) {
  return Object.entries(odds).reduce((sum, [total, chance]) => sum + Number(total) * chance.probability, 0);
}

/** The odds in a word or two, for a button. @param {FirstRoll | null | undefined} roll */
export function gist(roll) {
  if (!roll?.odds) return "";
  const { odds, step, title } = roll;
  if (isAmount(odds)) return `${step ? words(step) : title}: about ${Math.round(mean(odds))}`;
  const passes = Object.entries(odds).filter(([outcome]) => outcome.endsWith("success"));
  return passes.length ? percent(passes.reduce((sum, [, chance]) => sum + chance.probability, 0)) : "";
}

/** "Needs 12 or more." @param {FirstRoll} roll */
export function toBeat({ dice, keep, passes }) {
  const [thrown = 1, sides = 0] = dice.split("d").map(Number);
  const count = keep ? thrown / 2 : thrown;
  const [low, high] = passes ?? [];
  const range = low === count ? `${high} or less` : high === count * sides ? `${low} or more` : `${low} to ${high}`;
  const sure = low === count && high === count * sides;
  const which =
    count > 1 ? `The first ${count} dice make one roll, and the rest another. The ${keep} roll` : `The ${keep} die`;
  return [passes && (sure ? "Any roll succeeds." : `Needs ${range}.`), keep && `${which} counts.`]
    .filter(Boolean)
    .join(" ");
}

/** @param {Record<string, Chance>} odds @param {string} [fell] the outcome that came */
export function chances(odds, fell) {
  const possible = Object.entries(odds).filter(([outcome, chance]) => chance.probability > 0 || outcome === fell);
  if (isAmount(odds)) {
    const totals = possible.map(([total]) => Number(total));
    const range = `From ${Math.min(...totals)} to ${Math.max(...totals)}`;
    return h("p", { class: "d-muted" }, `${range}, ${mean(odds).toFixed(1)} on average.`);
  }
  const rows = possible.map(([outcome, { probability, exact }]) => {
    const bar = h("i");
    bar.style.width = `${probability * 100}%`;
    const attributes = { "data-outcome": outcome, class: outcome === fell && "d-fell", title: exact };
    return h("li", attributes, h("span", {}, words(outcome)), h("span", {}, bar), h("b", {}, percent(probability)));
  });
  return h("ul", { class: "d-chances", "aria-label": "Chances" }, rows);
}

/** @param {State} state @param {FirstRoll} roll @param {string} [when] */
function forecast(state, roll, when = "") {
  const heading = h(
    "p",
    {},
    h("b", {}, `${when}${rollTitle(roll)} · ${roll.dice}`),
    h("small", {}, opponents(state, roll)),
  );
  const odds = roll.odds ? chances(roll.odds) : h("p", { class: "d-muted" }, "The odds are not shown to this seat.");
  return h("div", { class: "d-forecast" }, h("div", {}, heading, sum(roll)), odds);
}

/** What a play has in store: the ground's tests, whom it catches, and its rolls. @param {State} state @param {Preview} preview */
export function prospects(state, { roll, blow, tests, catches }) {
  const later = JSON.stringify(blow) === JSON.stringify(roll) ? null : blow;
  const ground = tests.map(({ title, name }) => `${title} at ${spoken(name)}`);
  return [
    ground.length > 0 && h("p", { class: "d-warning" }, `On the way: ${listed(ground)}.`),
    catches.length > 0 && h("p", {}, `Catches ${listed(catches.map((id) => nameOf(state, id)))}.`),
    roll && forecast(state, roll, later ? "First: " : ""),
    later && forecast(state, later, "Then, if all goes well: "),
  ].filter((part) => part instanceof HTMLElement);
}
