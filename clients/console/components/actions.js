// The plays that this seat may make now, as buttons. A play that rolls dice shows its odds and asks first.

/** @import {Command, Encounter, Offer, Preview, Schema} from "./types.js" */
import { openCommand } from "./commands.js";
import { button, fill, h, select } from "./dom.js";
import { icon } from "./icons.js";
import { prospects } from "./odds.js";
import { columns, offerButton, offerLabel } from "./offers.js";
import { coalesced } from "./pacing.js";
import { attempt, problem } from "./problems.js";
import { commandTypes } from "./schemas.js";
import { combatant, ownPeople } from "./state.js";
import { nameOf, words } from "./words.js";

class Actions {
  /** Whom the plays are for. @type {string | undefined} */
  actor;
  /** @type {Offer[]} */
  offers = [];
  /** The commit for which the buttons were drawn. */
  #seq = 0;
  #outlet = h("div");
  #head = h("header");
  #body = h("div", { class: "d-plays" });
  #refresh = coalesced(() => this.#load());
  #encounter;
  #options;
  #element;

  /** @param {Encounter} encounter @param {HTMLElement} element @param {Options} options */
  constructor(encounter, element, options) {
    this.#encounter = encounter;
    this.#element = element;
    this.#options = options;
    element.classList.add("d-actions", "d-scope");
    fill(element, this.#head, this.#outlet, this.#body);
    encounter.addEventListener("change", this.#refresh, { signal: options.signal });
    // Not at once, since the caller's hooks may need this object.
    queueMicrotask(this.#refresh);
  }

  /** When turns are free, lists this combatant's plays. @param {string} id */
  choose(id) {
    this.actor = id;
    this.#refresh();
  }

  get #free() {
    return this.#encounter.state.options.turns === "free";
  }

  async #load() {
    const { state, seq } = this.#encounter;
    const own = state.status === "fighting" && !state.prompt ? ownPeople(this.#encounter) : [];
    const waiting = own.filter((id) => (combatant(state, id)?.acted ?? 0) < state.round);
    const wanted = this.#free ? (own.find((id) => id === this.actor) ?? waiting[0] ?? own[0]) : state.turn;
    const actor = (this.actor = own.find((id) => id === wanted));
    this.#element.ariaBusy = "true";
    try {
      this.offers = actor ? (await this.#encounter.actions(actor)).actions : [];
      fill(this.#outlet);
    } catch (error) {
      this.offers = [];
      fill(this.#outlet, problem(error), button("Try again", this.#refresh));
    }
    this.#seq = seq;
    this.#element.ariaBusy = null;
    this.#element.hidden = Boolean(this.#encounter.state.prompt);
    this.#drawHead();
    this.#drawPlays();
    this.#options.onLoad?.();
  }

  /** @param {Command} command */
  #send(command) {
    return attempt(this.#outlet, () => this.#encounter.send({ ...command, expect: this.#seq }));
  }

  #title() {
    const { state, seat } = this.#encounter;
    if (state.status === "finished") return h("h3", {}, "The fight is over");
    if (!state.round) return h("h3", {}, "The fight has not begun");
    if (this.#free && this.actor) {
      const people = ownPeople(this.#encounter).map((id) => [id, nameOf(state, id)]);
      const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => this.choose(event.target.value);
      return h(
        "h3",
        {},
        "Act as ",
        select(people, this.actor, { onchange, "aria-label": "Act as", "data-key": "actor" }),
      );
    }
    if (!state.turn) return h("h3", {}, `Round ${state.round}`);
    return h(
      "h3",
      {},
      this.actor && seat !== "gm" ? `Your turn, ${nameOf(state, state.turn)}` : `${nameOf(state, state.turn)}’s turn`,
    );
  }

  #drawHead() {
    const { state, seat } = this.#encounter;
    const { actor } = this;
    const { schema } = this.#options;
    /** @param {string} label @param {Command} command @param {string} [kind] @param {string} [title] */
    const sender = (label, command, kind, title) =>
      button(label, () => this.#send(command), { class: kind, title, "data-key": label });
    const end = this.offers.find(({ command }) => command.type === "end_turn");
    const mayStrike = this.offers.some(({ group }) => group === "attack");
    const side = combatant(state, actor)?.side;
    const gm = seat === "gm";
    const more = () =>
      schema &&
      openCommand(this.#encounter, schema, {
        title: nameOf(state, actor),
        types: commandTypes(schema, "plays"),
        fixed: { actor },
      });
    const buttons = [
      gm && state.status === "setup" && sender("Begin the fight", { type: "begin" }, "d-primary"),
      gm && actor && sender("Auto turn", { type: "auto", actors: [actor] }, "d-quiet", "A bot plays this turn"),
      gm &&
        actor &&
        sender(
          "Auto side",
          { type: "auto", side },
          "d-quiet",
          `Bots play for ${side} until the turn is another side’s`,
        ),
      actor && schema && button("More…", more, { class: "d-quiet", "data-key": "more" }),
      gm && state.status === "fighting" && (this.#free || !end) && sender("End round", { type: "end_round" }),
      end && sender("End turn", end.command, mayStrike ? "" : "d-primary"),
    ];
    fill(this.#head, this.#title(), h("div", { class: "d-row" }, buttons));
  }

  #idle() {
    const { state, seat } = this.#encounter;
    if (state.status === "finished") return state.winner ? `${words(state.winner)} won.` : "";
    if (!state.round) return seat === "gm" ? "Place everyone, then begin." : "Waiting for the GM to begin.";
    if (seat === "spectator") return "You are watching.";
    return this.actor ? "No play is left this turn." : "Your plays appear here when it is your turn.";
  }

  #drawPlays() {
    const { actor } = this;
    const offers = this.offers.filter(({ command }) => command.type !== "end_turn");
    const buttons = offers.map((offer) => ({
      group: offer.group,
      element: offerButton(this.#encounter, actor ?? "", offer, () => this.#play(offer)),
    }));
    const all = [...buttons, ...((actor && this.#options.extras?.(actor)) || [])];
    fill(this.#body, all.length ? columns(all) : h("p", { class: "d-muted" }, this.#idle()));
  }

  /** @param {Offer} offer */
  #play(offer) {
    const { label, command } = offer;
    const expect = this.#seq;
    return attempt(this.#outlet, async () => {
      const preview = await this.#encounter.preview({ ...command, expect });
      if (!preview.roll && preview.catches.length < 2) return this.#encounter.send({ ...command, expect });
      if (preview.seq < this.#encounter.seq) return undefined;
      const go = button([icon("die"), offerLabel(offer)], () => this.#send(command), { class: "d-primary" });
      const back = button("Back", () => (this.#drawPlays(), this.#options.onPreview?.()), { "data-key": label });
      const content = [h("div", { class: "d-row" }, go, back), prospects(this.#encounter.state, preview)];
      fill(this.#body, h("div", { class: "d-confirm", role: "group", "aria-label": words(command.type) }, content));
      this.#options.onPreview?.(preview);
      return go.focus();
    });
  }
}

/**
 * @typedef {object} Options
 * @property {Schema} [schema] With it, there is a "More…" form.
 * @property {(actor: string) => {group: string, element: HTMLElement}[]} [extras] Further buttons for the actor.
 * @property {() => void} [onLoad] `actor` and `offers` are new.
 * @property {(preview?: Preview) => void} [onPreview] A play is waiting to be confirmed, or no longer is.
 * @property {AbortSignal} [signal]
 */

/** @param {Encounter} encounter @param {HTMLElement} element @param {Options} options */
export function showActions(encounter, element, options = {}) {
  return new Actions(encounter, element, options);
}
