// The buttons for plays and choices, each with the chance of what it does.

/** @import {Encounter, Offer, Preview, State} from "./types.js" */
import { button, fill, h } from "./dom.js";
import { gist } from "./odds.js";
import { combatant } from "./state.js";
import { nameOf, rollTitle, spoken } from "./words.js";

/** Previews go one at a time, so that a command never waits behind many for its seat's turn. */
let queue = Promise.resolve();
/** What to do once a button has come into view. @type {WeakMap<Element, () => Promise<void>>} */
const whenSeen = new WeakMap();
const sight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    sight.unobserve(target);
    queue = queue.then(() => (target.isConnected ? whenSeen.get(target)?.() : undefined));
  }
});

/** @param {State} state @param {string} actor @param {{subject: string}} roll */
const isOwn = (state, actor, { subject }) => subject === actor || subject === combatant(state, actor)?.riding;

/** A roll that stands between the actor and what the button says, such as a steering check. @param {State} state @param {string} actor @param {Offer} offer */
function hurdleOf(state, actor, { group, roll, target }) {
  const plain = roll && isOwn(state, actor, roll) && roll.against === target && group === "attack";
  return (group === "attack" || group === "move") && !plain ? roll : undefined;
}

/** A label may name its weapon or its door by id. @param {Offer} offer */
export function offerLabel({ label, command }) {
  const id = String(command.weapon ?? command.door ?? "");
  return label.replace(id, () => spoken(id));
}

/** @param {State} state @param {string} actor @param {Offer} offer @param {Preview} preview */
function chanceOf(state, actor, offer, { roll, blow, catches }) {
  if (catches.length > 1) return { text: `catches ${catches.length}` };
  const own = roll && isOwn(state, actor, roll) && !(offer.group === "attack" && hurdleOf(state, actor, offer));
  const telling = blow ?? (own ? roll : null);
  return { text: gist(telling), title: telling && rollTitle(telling) };
}

/**
 * A play's button. Its odds are fetched when it comes into view; if that fails, it shows none.
 * @param {Encounter} encounter @param {string} actor @param {Offer} offer
 * @param {() => unknown} onclick @param {import("./dom.js").Attributes} attributes
 */
export function offerButton(encounter, actor, offer, onclick, attributes = {}) {
  const { state } = encounter;
  const hurdle = hurdleOf(state, actor, offer);
  const whose = hurdle && !isOwn(state, actor, hurdle) ? `${nameOf(state, hurdle.subject)}: ` : "";
  const [chance, first] = [h("b", { class: "d-gist" }), hurdle && h("small", {}, `${whose}${hurdle.title} first`)];
  const element = button([h("span", {}, offerLabel(offer), first), chance], onclick, {
    "data-key": offer.label,
    ...attributes,
    class: `d-offer ${attributes.class || ""}`,
  });
  /** @param {Preview} preview */
  function show(preview) {
    const { text, title } = chanceOf(state, actor, offer, preview);
    fill(chance, text);
    if (title) chance.title = title;
    if (offer.group === "attack" && !whose && gist(preview.roll)) first?.append(`, ${gist(preview.roll)}`);
  }
  if (offer.roll || !["move", "riding", "turn"].includes(offer.group)) {
    whenSeen.set(element, () => encounter.preview(offer.command).then(show, () => {}));
    sight.observe(element);
  }
  return element;
}

/** @type {Record<string, string>} */
const COLUMNS = { attack: "Attack", power: "Powers", move: "Move" };

/**
 * A column for each group, so that a long one hides no other. They stand in the order in which the rule set offers them.
 * @param {{group: string, element: HTMLElement}[]} buttons
 */
export function columns(buttons) {
  const rest = buttons.some(({ group }) => group === "riding") ? "Riding and more" : "Other";
  const nameFor = (/** @type {{group: string}} */ { group }) => COLUMNS[group] ?? rest;
  return [...new Set(buttons.map(nameFor))].map((name) => {
    const own = buttons.filter((one) => nameFor(one) === name).map(({ element }) => element);
    const heading = h("h4", {}, name, own.length > 4 && h("small", {}, own.length));
    return h("div", { class: "d-group", role: "group", "aria-label": name }, heading, h("div", {}, own));
  });
}
