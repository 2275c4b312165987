// The battlefield. It draws a state, and gives the pointer and the keyboard's cursor to one tool at a time.

/** @import {Child} from "../components/dom.js" */
/** @import {Cell, Placement, Ruleset, State, Terrain} from "../components/types.js" */
/** @import {Cards, Figure} from "./figures.js" */
/** @import {Point} from "./geometry.js" */
/** @import {Spot, Tool} from "./pointer.js" */
import { button, fill, h, kept, svg } from "../components/dom.js";
import { iconButton } from "../components/icons.js";
import { Camera } from "./camera.js";
import { figuresOf } from "./figures.js";
import { CELL, cellAt, centre, fromMap, lines, outline } from "./geometry.js";
import { placeNames } from "./names.js";
import { Pointer } from "./pointer.js";
import { areaName, areasAt, drawnTerrain, extent, textures } from "./terrain.js";
import { drawnFigure, put } from "./tokens.js";

/** @type {Record<string, Cell>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A larger crowd jumps from cell to cell, since each frame of a glide repaints all of it. */
const MOST_GLIDING = 40;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");
const FARTHEST_GRID = 0.05;
const HELP = "Battlefield. The arrow keys move the cursor, and Enter picks its cell.";

/** @param {{text: string, note: string[]}} name */
const label = ({ text, note }) =>
  svg("text", {}, text, ...note.map((line) => svg("tspan", { x: 0, dy: "1.2em" }, line)));

export class Board {
  /** The buttons that move the view. They belong beside the board, where they hide nobody. */
  controls = h("div", { class: "zoom" });
  /** Lies over the board while a tool with a hint is in hand. */
  banner = h("div", { class: "hint d-row", role: "status", hidden: true });
  /** @type {Map<string, Figure>} */
  #figures = new Map();
  /** @type {Terrain | null} */
  #terrain = null;
  /** The picture's opposite corners. @type {Point[]} */
  #corners = [];
  /** @type {Cell | undefined} */
  #cursor;
  /** The tool that has taken over from the usual one. @type {Tool | undefined} */
  #tool;
  #picture = svg("image", { class: "picture", preserveAspectRatio: "none" });
  #lines = svg("path", { class: "lines" });
  #ground = svg("g");
  #shading = svg("g", { class: "shading" });
  #tokens = svg("g");
  #sketch = svg("g", { class: "sketch" });
  #names = svg("g", { class: "names", "aria-hidden": "true" });
  #hover = svg("path", { class: "cursor" });
  #world = svg(
    "g",
    {},
    [this.#picture, this.#lines, this.#ground, this.#shading],
    [this.#tokens, this.#hover, this.#names, this.#sketch],
  );
  #field = svg(
    "svg",
    { class: "field", tabindex: 0, role: "application", "aria-label": HELP },
    textures(),
    this.#world,
  );
  #caption = h("p", { class: "caption", "aria-live": "polite" });
  #empty = h("p", { class: "empty", hidden: true }, "Nobody is on the map.");
  #survey = iconButton("map", "Show the whole map", () => this.survey());
  #camera = new Camera(() => this.#aim());
  #pointer = new Pointer(this.#field, this.#camera, {
    tool: () => this.#inHand,
    spotAt: (point) => this.#spotAt(point),
    hover: (spot) => this.#point(spot),
  });
  #ruleset;
  #hooks;

  /**
   * @param {HTMLElement} element @param {Ruleset} ruleset
   * @param {{tool: Tool, onMove: () => void, signal: AbortSignal}} hooks `tool` is the usual one.
   */
  constructor(element, ruleset, hooks) {
    this.#ruleset = ruleset;
    this.#hooks = hooks;
    const zoom = [
      iconButton("plus", "Zoom in", () => this.#camera.zoom(1.3), true),
      iconButton("minus", "Zoom out", () => this.#camera.zoom(1 / 1.3), true),
      iconButton("fit", "Show everyone", () => this.#frame(true)),
      this.#survey,
    ];
    element.append(this.#field, this.#empty, this.#caption);
    fill(this.controls, zoom);
    this.#field.addEventListener("keydown", (event) => this.#key(event));
    const resized = new ResizeObserver(() => {
      Object.assign(this.#camera, { width: element.clientWidth, height: element.clientHeight });
      this.#frame(!this.#camera.steered);
      this.#aim();
    });
    resized.observe(element);
    hooks.signal.addEventListener("abort", () => resized.disconnect());
    this.#describe(undefined);
  }

  /** @param {State} state @param {string | undefined} selected @param {Cards} cards */
  draw(state, selected, cards) {
    const terrain = (this.#terrain = /** @type {Terrain | null} */ (state.terrain));
    this.#figures = figuresOf(this.#ruleset, state, selected, cards);
    fill(
      this.#ground,
      kept("terrain", terrain, () => drawnTerrain(this.#ruleset.grid, terrain)),
    );
    const tokens = [...this.#figures].map(([id, figure]) =>
      kept(id, figure, (before) => put(drawnFigure(id, figure), figure.middle, this.#gliding(before))),
    );
    fill(this.#tokens, tokens);
    this.#settle();
    this.#name(true);
  }

  /** @param {string} url or "" for no picture */
  showPicture(url) {
    if (!url) this.#picture.removeAttribute("href");
    else if (url !== this.#picture.getAttribute("href")) this.#picture.setAttribute("href", url);
    this.#field.classList.toggle("pictured", Boolean(url));
  }

  /** Moves the picture on this page only, as a tool does while it aligns it. @param {Placement} [placement] */
  placePicture(placement) {
    const { x = 0, y = 0, width = 0, height = 0 } = placement ?? {};
    const corner = fromMap(this.#ruleset.grid, [x, y]);
    const box = { ...corner, width: width * CELL, height: height * CELL };
    for (const [name, value] of Object.entries(box)) this.#picture.setAttribute(name, String(value));
    this.#corners = placement ? [corner, { x: box.x + box.width, y: box.y + box.height }] : [];
    this.#settle();
  }

  /**
   * Hands the pointer to a tool, until another takes it or Esc puts it down. With none, goes back to the usual one.
   * @param {Tool} [tool] @returns {boolean} whether that ended a drag or another tool
   */
  use(tool) {
    const [dragging, last] = [this.#pointer.cancel(), this.#tool];
    this.#tool = tool;
    this.sketch();
    last?.end?.();
    this.banner.hidden = !tool?.hint;
    fill(this.banner, tool?.hint && [h("b", {}, tool.hint), button("Close", () => this.use())]);
    return dragging || Boolean(last);
  }

  /** Draws over the figures, in place of the last sketch. @param {...Child} shapes in the drawing's units */
  sketch(...shapes) {
    fill(this.#sketch, ...shapes);
  }

  /** Draws under the figures, in place of the last shading. @param {...Child} shapes */
  shade(...shapes) {
    fill(this.#shading, ...shapes);
  }

  /** Where a cell is in the view, and its size there. @param {Cell} cell */
  locate(cell) {
    return { ...this.#camera.toScreen(centre(this.#ruleset.grid, cell)), size: this.#camera.scale * CELL };
  }

  /** @param {Cell} cell */
  reveal(cell) {
    const point = centre(this.#ruleset.grid, cell);
    if (!this.#camera.sees(point)) this.#camera.steer(point);
  }

  /** @param {MouseEvent} event @returns {Cell | undefined} if the event is on the board, and that cell is free */
  cellUnder(event) {
    const { cell, figure } = this.#pointer.spot(event);
    return event.composedPath().includes(this.#field) && !figure ? cell : undefined;
  }

  /** Shows the whole map, if there is one. */
  survey() {
    if (!this.#survey.hidden) this.#camera.survey(this.#extent());
  }

  /** The cell in the middle of the view. */
  get middle() {
    return cellAt(this.#ruleset.grid, this.#camera);
  }

  focus() {
    this.#field.focus({ preventScroll: true });
  }

  get #inHand() {
    return this.#tool ?? this.#hooks.tool;
  }

  /** @param {SVGElement | undefined} before */
  #gliding(before) {
    return this.#figures.size <= MOST_GLIDING && !STILL.matches ? before : undefined;
  }

  #extent() {
    return [...this.#corners, ...extent(this.#ruleset.grid, this.#terrain)];
  }

  #settle() {
    const { size, walls, areas } = this.#terrain ?? {};
    this.#survey.hidden = !(size || walls?.length || areas?.length || this.#corners.length);
    this.#empty.hidden = this.#figures.size > 0 || !this.#survey.hidden;
    this.#frame(false);
  }

  /** Keeps in view those who still fight. To follow one who flees, it would zoom out for ever. @param {boolean} forced */
  #frame(forced) {
    const all = [...this.#figures.values()];
    const engaged = all.filter((figure) => figure.engaged);
    const wanted = (forced && this.#camera.steered) || !engaged.length ? all : engaged;
    const { middle } = engaged.find(({ look }) => look.turn) ?? engaged[0] ?? all[0] ?? {};
    const points = wanted.flatMap(({ cells }) => cells.map((cell) => centre(this.#ruleset.grid, cell)));
    if (middle) this.#camera.frame(points, middle, forced);
    else if (this.#camera.width && !this.#camera.steered) this.survey();
  }

  #aim() {
    const camera = this.#camera;
    const { x, y } = camera.toScreen({ x: 0, y: 0 });
    this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${camera.scale})`);
    for (const layer of [this.#ground, this.#names, this.#sketch])
      layer.style.setProperty("--pixel", `${1 / camera.scale}px`);
    const [from, to] = [camera.toDrawing({ x: 0, y: 0 }), camera.toDrawing({ x: camera.width, y: camera.height })];
    this.#lines.setAttribute("d", camera.scale < FARTHEST_GRID ? "" : lines(this.#ruleset.grid, from, to));
    this.#lines.setAttribute("stroke-opacity", String(Math.min(1, camera.scale * 5)));
    this.#name(false);
    this.#hooks.onMove();
  }

  /** @param {boolean} gliding */
  #name(gliding) {
    const names = [...placeNames(this.#ruleset.grid, this.#figures, this.#camera)].map(([id, name]) =>
      kept(id, name, (before) => put(label(name), name, gliding ? this.#gliding(before) : undefined)),
    );
    fill(this.#names, names);
  }

  /** @param {Point} point @returns {Spot} */
  #spotAt(point) {
    const cell = cellAt(this.#ruleset.grid, point);
    const fills = (/** @type {Figure} */ { cells }) => cells.some(([x, y]) => x === cell[0] && y === cell[1]);
    return { cell, point, figure: [...this.#figures.values()].findLast(fills) };
  }

  /** @param {Spot | undefined} spot */
  #point(spot) {
    const { grid } = this.#ruleset;
    this.#inHand.hover?.(spot);
    if (String(spot?.cell) === String(this.#cursor)) return;
    this.#cursor = spot?.cell;
    this.#hover.setAttribute("d", spot ? outline(grid) : "");
    if (spot) put(this.#hover, centre(grid, spot.cell));
    this.#describe(spot);
  }

  /** @param {Spot | undefined} spot */
  #describe(spot) {
    const { grid } = this.#ruleset;
    const areas = spot ? areasAt(this.#terrain, spot.cell).map((area) => areaName(grid, area)) : [];
    const there = spot && [spot.cell.join(", "), spot.figure?.title, ...areas].filter(Boolean).join(" · ");
    fill(this.#caption, there ?? `1 ${grid.shape} = ${grid.size} ${grid.unit}`);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { grid } = this.#ruleset;
    const step = ARROWS[event.key];
    const acting = [...this.#figures.values()].find(({ look }) => look.turn);
    const from = this.#cursor ?? acting?.cells[0] ?? this.middle;
    if (step) {
      /** @type {Cell} */
      const to = [from[0] + step[0], from[1] + step[1]];
      this.#point(this.#spotAt(centre(grid, to)));
      this.reveal(to);
    } else if (event.key === "Enter" || event.key === " ") this.#inHand.pick?.(this.#spotAt(centre(grid, from)));
    else return;
    event.preventDefault();
  }
}
