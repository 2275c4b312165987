// Draws the ground: its areas, its edge, and its walls, doors and windows. Each kind is one path, however large the map.

/** @import {Area, Cell, Grid, Terrain, Wall} from "../components/types.js" */
/** @import {Point} from "./geometry.js" */
import { svg } from "../components/dom.js";
import { words } from "../components/words.js";
import { CELL, fromMap, gap, polyline, region, strip } from "./geometry.js";

/** Each kind of area has a texture as well as a colour, drawn on a tile of 50. */
const TEXTURES = {
  rough: "M8 17l3-7m2 7v-9m3 9l3-6M32 42l3-7m2 7v-9m3 9l3-6",
  hazard: "M-10 10L10-10M0 50L50 0M40 60L60 40",
  obstacle: "M0 25L25 0L50 25L25 50Z",
  solid: "M0 12H50M0 37H50M12 12V37M37 0V12M37 37V50",
};
const EVERYWHERE = "M-2e6 -2e6H2e6V2e6H-2e6z";

export function textures() {
  const tiles = Object.entries(TEXTURES).map(([kind, d]) =>
    svg(
      "pattern",
      { id: `ground-${kind}`, class: "texture", width: 50, height: 50, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 50, height: 50 }),
      svg("path", { class: "shadow", d }),
      svg("path", { d }),
    ),
  );
  return svg("defs", {}, tiles);
}

/** @param {Area} area @returns {Cell[]} */
export function cellsOf({ cells = [], rect }) {
  const all = [...cells];
  if (!rect) return all;
  const [[x1, y1], [x2, y2]] = rect;
  for (let y = Math.min(y1, y2); y <= Math.max(y1, y2); y++) {
    for (let x = Math.min(x1, x2); x <= Math.max(x1, x2); x++) all.push([x, y]);
  }
  return all;
}

/** @param {Terrain | null} terrain @param {Cell} cell */
export function areasAt(terrain, [x, y]) {
  const between = (/** @type {number} */ n, /** @type {number} */ a, /** @type {number} */ b) => (n - a) * (n - b) <= 0;
  return (terrain?.areas ?? []).filter(
    ({ cells = [], rect }) =>
      (rect && between(x, rect[0][0], rect[1][0]) && between(y, rect[0][1], rect[1][1])) ||
      cells.some((cell) => cell[0] === x && cell[1] === y),
  );
}

/** "The hedge (obstacle, 3 ft high, half cover)". @param {Grid} grid @param {Area} area */
export function areaName({ unit }, { name, kind, height, cover }) {
  const ground = kind === "rough" || kind === "solid" ? `${kind} ground` : kind;
  const facts = [name && ground, height && `${height} ${unit} high`, cover && cover !== "none" && `${cover} cover`];
  const said = facts.filter(Boolean).join(", ");
  return (name ?? words(ground)) + (said && ` (${said})`);
}

/** The point of a wall that is nearest to `point`. @param {Grid} grid @param {Wall} wall @param {Point} point */
export function pointOn(grid, { points }, point) {
  const ends = points.map((end) => fromMap(grid, end));
  const feet = ends.slice(1).map((to, index) => {
    const { x, y } = ends[index];
    const [dx, dy] = [to.x - x, to.y - y];
    const along = Math.max(0, Math.min(1, ((point.x - x) * dx + (point.y - y) * dy) / (dx * dx + dy * dy || 1)));
    return { x: x + along * dx, y: y + along * dy };
  });
  return feet.reduce((best, foot) => (gap(foot, point) < gap(best, point) ? foot : best));
}

/** The nearest of these walls, if it is within a fifth of a cell. @param {Grid} grid @param {Wall[]} walls @param {Point} point */
export function wallNear(grid, walls, point) {
  let [least, nearest] = [CELL / 5, /** @type {Wall | undefined} */ (undefined)];
  for (const wall of walls) {
    const away = gap(pointOn(grid, wall, point), point);
    if (away < least) [least, nearest] = [away, wall];
  }
  return nearest;
}

/** The westernmost cell of each row of the field. @param {Terrain} terrain @returns {Cell[]} */
function rowStarts({ size, staggered }) {
  return Array.from({ length: size?.[1] ?? 0 }, (_, y) => [staggered ? -Math.floor(y / 2) : 0, y]);
}

/** Points that a view of the whole map must hold. @param {Grid} grid @param {Terrain | null} terrain @returns {Point[]} */
export function extent(grid, terrain) {
  if (!terrain) return [];
  const { size, walls = [], areas = [] } = terrain;
  /** @type {Cell[]} */
  const points = size
    ? rowStarts(terrain).flatMap(([x, y]) => [[x, y], /** @type {Cell} */ ([x + size[0], y + 1])])
    : [...walls.flatMap((wall) => wall.points), ...areas.flatMap(cellsOf)];
  return points.map((point) => fromMap(grid, point));
}

/** @param {Wall} wall */
const lookOf = ({ kind = "wall", open, locked }) =>
  kind !== "door" ? kind : open ? "open" : locked ? "locked" : "shut";

/** @param {Grid} grid @param {Terrain | null} terrain */
export function drawnTerrain(grid, terrain) {
  const { size, walls = [], areas = [] } = terrain ?? {};
  const path = (/** @type {string} */ kind, /** @type {string} */ d) => d !== "" && svg("path", { class: kind, d });
  const grounds = Object.keys(TEXTURES).map((kind) =>
    path(`area area-${kind}`, region(grid, areas.filter((area) => area.kind === kind).flatMap(cellsOf))),
  );
  const field = terrain && size && rowStarts(terrain).map((first) => strip(grid, first, size[0]));
  const lines = ["wall", "window", "open", "shut", "locked"].flatMap((look) => {
    const own = walls.filter((wall) => lookOf(wall) === look);
    const d = own.map(({ points }) => polyline(points.map((point) => fromMap(grid, point)))).join("");
    return [look !== "wall" && look !== "open" && path("frame", d), path(`barrier barrier-${look}`, d)];
  });
  return svg("g", { class: "terrain" }, grounds, field && path("beyond", EVERYWHERE + field.join("")), lines);
}
