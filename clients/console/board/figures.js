// What stands on the board: a person on foot, or a mount with whoever is aboard.

/** @import {Card, Cell, Combatant, PairState, Ruleset, State} from "../components/types.js" */
/** @import {Point} from "./geometry.js" */
import { combatant } from "../components/state.js";
import { gaugeText, words } from "../components/words.js";
import { ahead, body, centre, gap } from "./geometry.js";
import { shortened } from "./names.js";

const COLOURS = 6;

/**
 * @typedef {object} Figure
 * @property {string[]} members Those aboard, and then the mount.
 * @property {Cell[]} cells
 * @property {Point} middle
 * @property {string} name
 * @property {boolean} engaged Whether it is still part of the fight, and so worth keeping in view.
 * @property {number[]} health The rider's share of his hit points, and then the mount's.
 * @property {number[]} gauges What is left of the first figure on its leader's card, if that is not full.
 * @property {string[][]} notes For under its name: the tags and figures of each member who has any.
 * @property {string} title
 * @property {Look} look
 */

/**
 * @typedef {{colour: number, pair?: PairState, species?: string, aboard: number, length: number, angle?: number, west: boolean,
 *   out: boolean, hidden: boolean, turn: boolean, selected: boolean, marked: boolean}} Look
 */

/** Each side's colour. Hidden sides come last, so that the GM and the table see the same colours. @param {State} state */
export function sideColours(state) {
  /** @type {Map<string, number>} */
  const ranks = new Map();
  for (const { side, player, visibility } of Object.values(state.combatants)) {
    ranks.set(side, Math.min(ranks.get(side) ?? 2, visibility === "hidden" ? 2 : player ? 0 : 1));
  }
  const sides = [...ranks].sort(([a, first], [b, second]) => first - second || (a < b ? -1 : 1));
  return new Map(sides.map(([side], index) => [side, index % COLOURS]));
}

/** @param {Combatant} who */
export function health({ hp, max_hp }) {
  return typeof hp === "number" && max_hp ? Math.max(0, Math.min(1, hp / max_hp)) : undefined;
}

/** @param {Ruleset} ruleset @param {Combatant} who */
export const isOut = (ruleset, who) => who.conditions.some((condition) => ruleset.out.includes(condition));

/** @param {Ruleset} ruleset @param {Combatant} who */
export const isFighting = (ruleset, who) =>
  !isOut(ruleset, who) && !who.conditions.some((condition) => ruleset.beaten.includes(condition));

/** @param {Combatant[]} company @param {PairState} [pair] */
function described(company, pair) {
  const names = company.map(
    ({ name, conditions }) => name + (conditions.length ? ` (${conditions.map(words).join(", ")})` : ""),
  );
  const facing = company.at(-1)?.facing;
  return [
    pair && names.length > 1 ? `${names.slice(0, -1).join(" and ")} on ${names.at(-1)}` : names[0],
    pair,
    facing && `facing ${facing}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** @typedef {{of: (id: string) => Card, speciesOf: (id: string) => string}} Cards */

/**
 * A card's tags, and those of its gauges that are neither full nor an unbounded zero.
 * @param {Card} card @param {string} [whose] for anyone but the one whose name is on the figure
 */
function remarks({ tags, gauges }, whose) {
  const telling = gauges.filter(({ value, most }) => value !== (most ?? 0));
  const all = [...tags.map(({ text }) => text), ...telling.map(gaugeText)];
  return all.map((remark, index) => (whose && !index ? `${whose}: ${remark}` : remark));
}

/** @param {Ruleset} ruleset @param {State} state @param {string | undefined} selected @param {Cards} cards @returns {Map<string, Figure>} */
export function figuresOf(ruleset, state, selected, cards) {
  const { grid } = ruleset;
  const colours = sideColours(state);
  const standing = Object.values(state.combatants).filter((who) => who.at && !combatant(state, who.riding));
  const fighters = standing.filter((who) => who.visibility !== "hidden" && isFighting(ruleset, who));
  const spots = fighters.map(({ side, at }) => ({ side, ...centre(grid, at ?? [0, 0]) }));

  /**
   * Where facing plays no part, a horse is drawn looking at the nearest foe.
   * @param {string} side
   * @param {Point} from
   */
  function foeIsWest(side, { x, y }) {
    let [least, west] = [Infinity, false];
    for (const spot of spots) {
      const away = (spot.x - x) ** 2 + (spot.y - y) ** 2;
      if (spot.side !== side && away < least) [least, west] = [away, spot.x < x];
    }
    return west;
  }

  /** @param {Combatant} who @returns {[string, Figure]} */
  function figure(who) {
    const pair = who.kind === "mount" ? state.pairs[who.id] : undefined;
    const company = [...(pair?.aboard ?? []).flatMap((id) => combatant(state, id) ?? []), who];
    const [lead = who] = company;
    const members = company.map(({ id }) => id);
    const cells = body(grid, who);
    const [rear, front] = [centre(grid, cells[0] ?? [0, 0]), centre(grid, cells.at(-1) ?? [0, 0])];
    const middle = { x: (rear.x + front.x) / 2, y: (rear.y + front.y) / 2 };
    const step = ahead(grid, who.facing);
    const heading = step && centre(grid, step);
    const look = {
      colour: colours.get(lead.side) ?? 0,
      pair: pair?.state,
      species: pair && cards.speciesOf(who.id),
      aboard: company.length - 1,
      length: gap(front, rear),
      angle: heading && (Math.atan2(heading.y, heading.x) * 180) / Math.PI,
      west: heading?.x ? heading.x < 0 : Boolean(pair) && foeIsWest(lead.side, middle) !== (pair?.state === "fled"),
      out: isOut(ruleset, who),
      hidden: who.visibility === "hidden",
      turn: members.includes(state.turn ?? ""),
      selected: members.includes(selected ?? ""),
      marked: company.some(({ conditions, effects }) => conditions.length + effects.length > 0),
    };
    const engaged = isFighting(ruleset, lead) && (lead !== who || pair?.state !== "fled");
    const shares = look.out ? [] : [...new Set([lead, who])].flatMap((one) => health(one) ?? []);
    const notes = (look.out ? [] : company)
      .map((one) => remarks(cards.of(one.id), one === lead ? undefined : shortened(one.name)))
      .filter((own) => own.length > 0);
    const [gauge] = cards.of(lead.id).gauges;
    return [
      who.id,
      {
        members,
        cells,
        middle,
        name: lead.name,
        engaged,
        health: shares,
        gauges: gauge?.most && gauge.value < gauge.most && !look.out ? [Math.max(0, gauge.value / gauge.most)] : [],
        notes,
        title: [described(company, pair?.state), ...notes.flat()].join(" · "),
        look,
      },
    ];
  }
  // The fallen block no cell, so they lie under the living; long mounts lie under their neighbours' badges.
  const layer = (/** @type {Figure} */ { look }) => (look.out ? 0 : look.length ? 1 : 2);
  return new Map(standing.map(figure).sort(([, a], [, b]) => layer(a) - layer(b)));
}
