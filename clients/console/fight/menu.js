// The menu that opens on the board: the plays that name a figure or a door, or the move to a cell.

/** @import {Figure} from "../board/figures.js" */
/** @import {Spot} from "../board/pointer.js" */
/** @import {Cell, Command, Offer, Wall} from "../components/types.js" */
/** @import {Fight} from "./page.js" */
import { wallNear } from "../board/terrain.js";
import { openCommand } from "../components/commands.js";
import { button, fill, h } from "../components/dom.js";
import { iconButton } from "../components/icons.js";
import { prospects } from "../components/odds.js";
import { offerButton, offerLabel } from "../components/offers.js";
import { coalesced } from "../components/pacing.js";
import { attempt, causeOf } from "../components/problems.js";
import { commandTypes } from "../components/schemas.js";
import { combatant, doorsOf } from "../components/state.js";
import { nameOf } from "../components/words.js";
import { addCombatant, addMount } from "../prepare/adding.js";
import { drawnWay, tryMove } from "./moving.js";

export class Menu {
  element = h("div", { class: "cell-menu d-stack", role: "dialog", "aria-label": "Orders", hidden: true });
  /** @type {Cell | undefined} */
  #cell;
  #outlet = h("div");
  #asked = 0;
  #fight;

  /** @param {Fight} fight */
  constructor(fight) {
    this.#fight = fight;
  }

  close() {
    if (this.element.contains(document.activeElement)) this.#fight.board.focus();
    this.#asked++;
    this.#cell = undefined;
    this.element.hidden = true;
    this.#fight.board.sketch();
  }

  /** Keeps the menu inside the board and beside its cell, where possible on the side away from the actor. */
  place() {
    const { offsetWidth: width, offsetHeight: height, parentElement: board, style } = this.element;
    if (!this.#cell || !board) return;
    const { x, y, size } = this.#fight.board.locate(this.#cell);
    const at = combatant(this.#fight.encounter.state, this.#fight.actions.actor)?.at;
    const actor = this.#fight.board.locate(at ?? this.#cell).x;
    const [east, west] = [x + size * 0.7, x - size * 0.7 - width];
    const [pastActorEast, pastActorWest] = [east + Math.max(0, actor - x), west - Math.max(0, x - actor)];
    const sides = actor > x ? [west, pastActorEast, east] : [east, pastActorWest, west];
    const left = sides.find((side) => side >= 8 && side + width <= board.clientWidth - 8) ?? 8;
    // Room is left for the odds, which come later and must not move the buttons.
    const top = Math.max(8, Math.min(y - 40, board.clientHeight - Math.max(height, 320) - 8));
    Object.assign(style, { left: `${left}px`, top: `${top}px` });
    style.setProperty("--room", `${board.clientHeight - top - 8}px`);
  }

  /** A second pick of the cell that is open carries out its move. @param {Spot} spot */
  async open({ cell, point, figure }) {
    const confirm = this.element.querySelector("[data-move]");
    if (String(cell) === String(this.#cell) && confirm instanceof HTMLElement) return confirm.click();
    this.close();
    const asked = this.#asked;
    const { actor } = this.#fight.actions;
    const vacant = !figure || figure.look.out;
    const door = vacant && wallNear(this.#fight.ruleset.grid, doorsOf(this.#fight.encounter.state), point);
    const move = vacant && actor && !door ? await this.#move(actor, cell, asked) : [];
    const orders = [...(figure ? this.#plays(figure) : []), ...move, ...(vacant ? this.#gmOrders(cell) : [])];
    const content = (door ? this.#doorOrders(door) : orders).filter(Boolean);
    if (asked !== this.#asked || !content.length) return undefined;
    const title = h(
      "header",
      {},
      h("b", {}, door ? (door.name ?? "Door") : (figure?.name ?? `Cell ${cell.join(", ")}`)),
      iconButton("close", "Close", () => this.close()),
    );
    fill(this.#outlet);
    fill(this.element, title, content, this.#outlet);
    this.#cell = cell;
    this.element.hidden = false;
    this.element.style.removeProperty("--room");
    this.place();
    return /** @type {HTMLElement | null} */ (this.element.querySelector(":scope > button, .offered button"))?.focus({
      preventScroll: true,
    });
  }

  /** @param {Command} command */
  #send(command) {
    return attempt(this.#outlet, () => this.#fight.encounter.send(command)).then(() => this.place());
  }

  /** @param {string} actor @param {string} first @param {object} values */
  #more(actor, first, values) {
    const { encounter, schema } = this.#fight;
    const types = commandTypes(schema, "plays").sort((a, b) => Number(b === first) - Number(a === first));
    const open = () =>
      openCommand(encounter, schema, { title: nameOf(encounter.state, actor), types, values, fixed: { actor } });
    return button("More…", open, { class: "d-quiet" });
  }

  /** @param {Figure} figure */
  #plays({ members }) {
    const { encounter, actions } = this.#fight;
    const { actor, offers } = actions;
    if (!actor) return [];
    const own = members.includes(actor);
    const fitting = offers.filter(({ target }) => (target ? members.includes(target) : own));
    const odds = h("div", { class: "d-outlook d-stack" });
    /** @type {Offer | undefined} */
    let pointed;
    const explain = coalesced(async () => {
      const preview =
        pointed && pointed.group !== "turn"
          ? await encounter.preview(pointed.command).catch(() => undefined)
          : undefined;
      if (!odds.isConnected || this.element.hidden) return;
      fill(odds, preview && prospects(encounter.state, preview));
      this.#fight.board.sketch(preview && drawnWay(this.#fight, actor, preview));
    });
    const buttons = fitting.map((offer) => {
      const point = () => ((pointed = offer), explain());
      return offerButton(encounter, actor, offer, () => this.#send(offer.command), {
        onfocus: point,
        onpointerenter: point,
      });
    });
    const none =
      !fitting.length && h("p", { class: "d-muted" }, `${nameOf(encounter.state, actor)} has no play here now.`);
    return [
      h("div", { class: "d-stack offered" }, buttons),
      none,
      odds,
      this.#more(
        actor,
        own ? "move" : "attack",
        own ? {} : { target: members[0], toward: members[0], mount: members.at(-1) },
      ),
    ];
  }

  /** @param {string} actor @param {Cell} cell @param {number} asked */
  async #move(actor, cell, asked) {
    const { encounter, board, ruleset } = this.#fight;
    const { state } = encounter;
    const more = this.#more(actor, "move", { to: cell });
    try {
      const { command, preview } = await tryMove(this.#fight, actor, cell);
      if (asked === this.#asked) board.sketch(drawnWay(this.#fight, actor, preview, cell));
      const steps = preview.route.length;
      const length = steps > 0 && h("small", {}, `${steps * ruleset.grid.size} ${ruleset.grid.unit}`);
      const label = `Move ${nameOf(state, actor)} ${command.to ? "here" : "this way"}`;
      const go = button([label, length], () => this.#send(command), { class: "d-primary", "data-move": true });
      return [go, h("div", { class: "d-outlook d-stack" }, prospects(state, preview)), more];
    } catch (refusal) {
      return [h("p", { class: "d-muted" }, causeOf(refusal)), more];
    }
  }

  /** @param {Wall} door */
  #doorOrders({ id, open, locked }) {
    const { encounter, actions } = this.#fight;
    const offers = actions.offers.filter(({ command }) => command.door === id);
    const byHand = { type: "edit_terrain", [open ? "close" : "open"]: [id] };
    const state = `It is ${open ? "open" : locked ? "locked" : "shut"}.`;
    return [
      h("p", { class: "d-muted" }, state),
      ...offers.map((offer) => button(offerLabel(offer), () => this.#send(offer.command), { class: "d-primary" })),
      encounter.seat === "gm" && button(`${open ? "Shut" : "Open"} it, as the GM`, () => this.#send(byHand)),
    ];
  }

  /** @param {Cell} at */
  #gmOrders(at) {
    const { encounter, selected } = this.#fight;
    if (encounter.seat !== "gm") return [];
    const chosen = combatant(encounter.state, selected);
    return [
      chosen &&
        button(`Place ${chosen.name} here`, () => this.#send({ type: "place", target: chosen.id, at }), {
          class: "d-quiet",
        }),
      button("Add a combatant here…", () => addCombatant(this.#fight, { at }), { class: "d-quiet" }),
      button("Add a mount here…", () => addMount(this.#fight, { at }), { class: "d-quiet" }),
    ];
  }
}
