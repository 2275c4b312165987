// The server's names and messages are written for programmers. This puts them as a GM would.

/** @import {Schema} from "./types.js" */
import { fieldName, spoken, words } from "./words.js";

/** @type {Record<string, string>} */
const LABELS = {
  hp: "Hit points",
  max_hp: "Full hit points",
  temp_hp: "Temporary hit points",
  seq: "Number in the chronicle",
  command: "In its place",
  at: "Cell",
  by: "By",
  on: "On a roll of",
  count: "How many",
  visibility: "The table sees",
  orders: "Standing orders",
  marks: "What the rules remember",
  armour_at: "Armour by location",
  heal: "Healing",
  breaks: "Beasts",
  save: "Saving throw",
  halves: "Passing only halves the damage",
  choices: "Choices for the GM’s side",
  results: "Who may report a result",
  actor: "Who",
  to: "Destination",
  force: "Waive the usual limits",
  blind: "Behind the screen",
  result: "Result from the table",
  natural: "Natural roll",
  step: "Kind of roll",
  subject: "Whose rolls",
  d6: "Number of dice",
  basic: "Damage before armour",
  static: "Standing attack",
  critical_times: "Critical multiplier",
};
/** The parts of a field's path that no form shows. */
const UNSEEN = ["commands", "combatant", "combatants", "sheet", "set", "terrain", "ruleset", "id", "near", "from"];
/** Refusals whose advice only a program could follow. @type {Record<string, string>} */
const CAUSES = {
  stale: "Play had moved on, so nothing was done.",
  no_such_prompt: "That question has already been answered.",
  prompt_open: "A question is waiting. Answer it first, or undo the play that asked it.",
  already_contested: "You have already contested that ruling.",
  already_settled: "The GM has already decided that.",
  not_an_action: "That entry is not a play, so it cannot be corrected.",
  would_reveal: "Someone hidden has this name or this side, and the table could tell. Choose another.",
  unknown_format: "Destrier cannot read this. It takes GCS and Foundry sheets, Universal VTT maps, and pictures.",
  wrong_ruleset: "This sheet is for another rule set.",
  no_importer: "This rule set reads no other tool’s sheets.",
  no_archive: "This server has nowhere to keep pictures. Whoever runs it can give it an archive.",
};
const FOR_PROGRAMS = /JSON|[{}]|\bids?\b|\bcalls? it\b|\bNull\b|\bcommit\b|: false\b/;
/** Advice that speaks of commands and their values, and what it means at the console. @type {[RegExp, string][]} */
const REWORDINGS = [
  [/\bIf false\b/g, "Unticked"],
  [/ is false\b/g, " is unticked"],
  [/\bof this step\b/, "of this kind"],
  [/\bof `d6` dice\b/, "of so many dice"],
  [/\bBy default\b,?/g, "If blank,"],
  [/\bIf not given\b/g, "If blank"],
  [/^`(\w+)`:/, "With `$1`,"],
  [/ unless the combatant gives `hp`/, ", unless you give others"],
  [/\b([Aa]) trusted map\b/g, "$1 map that is taken on trust"],
  [/\ban enforced map\b|\bthe map is enforced, and\b/g, "the map"],
  [/ After new play, undo with `to`.*/, ""],
  [/: send auto when it is theirs.*/, "."],
  [/: undo to before it, or send set_turn/, ": undo to before it, or give the turn to someone"],
  [/replace its action, or send replay: false/, "strike its play, or do not play the fight forward"],
  [/with replay: false/, "unless the fight is played forward"],
  [/\bsend (ready|damage)\b/g, "use `$1`"],
  [/\bsend a forced attack\b/, "make an attack with the limits waived"],
  [/, or force it\b/, ""],
  [/\bOnly the GM may send force.*/, "Only the GM may do that."],
  [/\bOnly the GM may send\b/, "Only the GM may"],
  [/, so \w+ does not apply\. What does: .*/, ", so that cannot happen now."],
  [/ is left-the-field\b/, " has left the field"],
  [/\bleave (?:this|it) out\b/g, "leave it blank"],
  [/\bgive one of to, toward,? (?:and )?path(?: and steps)?/, "fill in only one way of saying where to go"],
  [/\bsay where, with to\b.*/, "say where to go"],
  [/\btoward goes as far as it can: .*/, "a move toward someone goes as far as it can, so leave this blank"],
  [/\bgive hp: 0/, "set the hit points to 0"],
  [/\bis more than its max_hp\b/, "is more than its full hit points"],
  [/\bit is required\b/, "this must be filled in"],
  [/\bexpected `\w+` >= /, "it must be at least "],
  [/\bexpected `\w+` <= /, "it must be at most "],
  [/\bexpected `(?:int|float)[^`]*`, got .*/, "it must be a number"],
  [/\bexpected `[^`]*`(?:, got .*| of length >= 1)/, "this must be filled in"],
  [/\bexpected (?=at (?:most|least)\b)/, "it takes "],
  [/'gm' or 'spectator', or hold a slash.*/, "GM or Spectator, or hold a slash"],
  [/, which an address cannot end in/, ""],
  [/\bthis is not JSON: .*?( line \d+).*/, "this is damaged or cut short, at$1"],
  [/\bobject missing required field\b/, "it lacks"],
  [/\bit is not base64\b/, "its picture is damaged"],
];

/** @param {string} name a field's */
export const labelOf = (name) => (Object.hasOwn(LABELS, name) ? LABELS[name] : fieldName(name));

/** On a sheet, a name so short is an abbreviation. @param {string} name */
export const sheetLabel = (name) => (name.length <= 3 ? name.toUpperCase() : labelOf(name));

/** The text, with field names, ids and programmers' terms put in everyday words. @param {string} text */
export function plain(text) {
  const label = (/** @type {string} */ name) => labelOf(name).replace(/^[A-Z](?=[a-z])/, (big) => big.toLowerCase());
  return REWORDINGS.reduce((told, [said, meant]) => told.replace(said, meant), text)
    .replace(/`([^`]*)`/g, (_, name) => `“${labelOf(name)}”`)
    .replace(/\b(?:hp|[a-z]+(?:_[a-z]+)+)\b/g, label)
    .replace(/\b(?:wall|door|window|object|rough|hazard|obstacle|solid)-\d+\b/g, spoken)
    .replace(/(?<=(?:\b[Tt]he|'s) )[a-z]+-(?!handed)[a-z]+\b/g, spoken)
    .replace(/\b([Cc])ommit (?=\d)/g, (_, c) => (c === "c" ? "entry " : "Entry "))
    .replace(/\ba commit\b/g, "an entry")
    .replace(/\bnull\b/g, "blank")
    .replace(/\b([Tt]he|[Tt]his) file\b/g, "$1 original");
}

/** A wall's or an area's name, or else its id in words. @param {{id: string, name?: string | null}} thing */
export const terrainName = ({ id, name }) => name ?? words(plain(id));

/** A schema's description, without the sentences that only a programmer needs. @param {Schema} schema */
export function hintOf({ description = "" }) {
  const sentences = /** @type {string} */ (description).split(/(?<=\.)\s+(?=[A-Z`])/);
  return plain(sentences.filter((sentence) => !FOR_PROGRAMS.test(sentence)).join(" "));
}

/** "combatant.sheet.weapons[0].damage" becomes "Weapons 1, Damage". @param {string} path */
function placeOf(path) {
  const steps = [...path.matchAll(/([^.[]+)(?:\[(\d+)\])?/g)].filter(([, name]) => !UNSEEN.includes(name));
  return steps.map(([, name, index]) => labelOf(name) + (index ? ` ${Number(index) + 1}` : "")).join(", ");
}

/** @param {{detail: string, code?: string, field?: string | null}} problem */
export function plainCause({ detail, code = "", field }) {
  if (Object.hasOwn(CAUSES, code)) return CAUSES[code];
  if (detail.endsWith("it is for a map, and this file is none")) return "This cannot be read as a map.";
  const placed = field && detail.startsWith(`${field}: `);
  const [place, cause] = placed ? [placeOf(field), plain(detail.slice(field.length + 2))] : ["", plain(detail)];
  return place ? `${place}: ${cause}` : cause.charAt(0).toUpperCase() + cause.slice(1);
}
