// Places the names under the figures. They keep one size on the screen, so where they would overlap some give way.

/** @import {Grid} from "../components/types.js" */
/** @import {Figure} from "./figures.js" */
/** @import {Point} from "./geometry.js" */
import { CELL, centre } from "./geometry.js";

const [LONGEST, LONGEST_NOTE, MOST_NOTE_LINES] = [20, 28, 4];
const [LETTER, NOTE_LETTER, LINE, NOTE_LINE] = [7, 5.8, 14, 12];
const [CROWD, SMALLEST_NAMED_CELL] = [40, 20];

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Point} middle @param {number} width @param {number} height @returns {Box} */
const box = ({ x, y }, width, height) => ({
  left: x - width / 2,
  right: x + width / 2,
  top: y - height / 2,
  bottom: y + height / 2,
});

/** Cuts a long name short. A number at its end is kept, since it tells a crowd apart. @param {string} name */
export function shortened(name) {
  const letters = [...name];
  if (letters.length <= LONGEST) return name;
  const number = /\d{0,3}$/.exec(name)?.[0] ?? "";
  return `${letters.slice(0, LONGEST - 1 - number.length).join("")}…${number}`;
}

/** Each member's remarks start a new line, and no remark is split. @param {string[][]} notes */
function wrapped(notes) {
  return notes.flatMap(([first, ...rest]) => {
    const lines = [first];
    for (const remark of rest) {
      const longer = `${lines.at(-1)} · ${remark}`;
      if (longer.length > LONGEST_NOTE) lines.push(remark);
      else lines[lines.length - 1] = longer;
    }
    return lines;
  });
}

/** The first lines, with a sign if there are more. @param {string[]} lines @param {number} count */
const firstOf = (lines, count) =>
  lines.slice(0, count).map((line, index) => (index === count - 1 && count < lines.length ? `${line} …` : line));

/** Where a label of that size might go, best first. @param {Grid} grid @param {Figure} figure @param {number} width @param {number} height */
function spotsAround(grid, { middle: { x, y }, cells }, width, height) {
  const rear = centre(grid, cells[0] ?? [0, 0]);
  const [across, down] = [Math.abs(rear.x - x) + 58 + width / 2, Math.abs(rear.y - y) + 57 + height / 2];
  return [
    { x, y: y + down },
    { x, y: y - down },
    { x: x + across, y },
    { x: x - across, y },
    ...[down, -down].flatMap((by) => [-1, 1].map((way) => ({ x: x + way * (width / 2 - CELL / 5), y: y + by }))),
  ];
}

/**
 * @param {Grid} grid @param {Map<string, Figure>} figures
 * @param {Point & {scale: number, width: number, height: number}} camera
 * @returns {Map<string, Point & {text: string, note: string[]}>}
 */
export function placeNames(grid, figures, camera) {
  const { scale } = camera;
  const view = box(camera, camera.width / scale, camera.height / scale);
  const rank = (/** @type {Figure} */ { look }) => (look.turn || look.selected ? 0 : 1);
  const legible = figures.size <= CROWD || scale * CELL >= SMALLEST_NAMED_CELL;
  const named = [...figures].filter(([, figure]) => !rank(figure) || (legible && !figure.look.out));
  const plates = [...figures.values()].flatMap(({ cells }) => cells.map((cell) => box(centre(grid, cell), 70, 70)));
  /** @type {Box[]} */
  const taken = [];
  const placed = new Map();
  /** @param {Figure} figure @param {string} text @param {string[]} note @param {boolean} anyway */
  function place(figure, text, note, anyway) {
    const width = (Math.max(text.length * LETTER, ...note.map((line) => line.length * NOTE_LETTER)) + 4) / scale;
    const height = (LINE + note.length * NOTE_LINE) / scale;
    const spots = spotsAround(grid, figure, width, height);
    const free = (/** @type {Point} */ spot) => {
      const wanted = box(spot, width, height);
      return ![taken, plates].some((boxes) => boxes.some((other) => overlap(wanted, other)));
    };
    const whole = (/** @type {Point} */ spot) => spot.x - width / 2 > view.left && spot.x + width / 2 < view.right;
    const spot = [...spots.filter(whole), ...spots].find(free) ?? (anyway ? spots[0] : undefined);
    if (spot) taken.push(box(spot, width, height));
    return spot && { x: spot.x, y: spot.y - (note.length * NOTE_LINE) / 2 / scale, text, note };
  }
  for (const [id, figure] of named.sort(([, a], [, b]) => rank(a) - rank(b))) {
    const [text, lines] = [shortened(figure.name), wrapped(figure.notes)];
    let label;
    for (let count = Math.min(lines.length, MOST_NOTE_LINES); count >= 0 && !label; count--)
      label = place(figure, text, firstOf(lines, count), !count && !rank(figure));
    if (label) placed.set(id, label);
  }
  return placed;
}
