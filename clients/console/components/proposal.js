// A form for one command, which shows what the command would do while it is filled in.

/** @import {Child} from "./dom.js" */
/** @import {Command, Drop, Encounter, Preview, State} from "./types.js" */
import { changes } from "./changes.js";
import { button, fill, form, h, kept, submitButton, tickBox } from "./dom.js";
import { prospects } from "./odds.js";
import { coalesced, debounced } from "./pacing.js";
import { plain } from "./plain.js";
import { attempt, causeOf } from "./problems.js";
import { nameOf, words } from "./words.js";

/** Lists the later plays that would be dropped, with a box that must be ticked anew for each list. @param {State} state @param {Drop[]} drops */
function dropped(state, drops) {
  const items = drops.map(({ actor, type, seq, reason }) =>
    h("li", {}, `${actor ? `${nameOf(state, actor)}: ` : ""}${words(type)} (entry ${seq}): ${plain(reason)}`),
  );
  const consent = tickBox(
    h("b", {}, drops.length > 1 ? `Drop these ${drops.length} later plays` : "Drop this later play"),
    {
      required: true,
    },
  );
  return kept("drops", drops, () => h("div", { class: "d-warning" }, consent.element, h("ul", {}, items)));
}

/** @param {{seq: number, type: string}[]} actions @param {() => void} onAgree */
function newRules(actions, onAgree) {
  const items = actions.map(({ type, seq }) => h("li", {}, `${words(type)} (entry ${seq})`));
  const title = h("b", {}, "The rules have changed, and these actions would come out differently");
  return h("div", { class: "d-warning" }, title, h("ul", {}, items), button("Use today's rules", onAgree));
}

/** @param {State} state @param {Preview} preview */
function outlook(state, preview) {
  if (preview.roll) return prospects(state, preview);
  return [
    preview.drops.length > 0 && dropped(state, preview.drops),
    ...prospects(state, preview),
    h("h4", {}, "What would change"),
    changes(state, preview),
    preview.needs_dice &&
      h("p", { class: "d-muted" }, "New dice will be rolled. This shows what middling ones would give."),
  ];
}

/**
 * Builds the form. It lets later actions be dropped, or judged by new rules, only once it has listed them.
 * @param {Encounter} encounter
 * @param {{fields: Child, read: () => Command, verb: string, onDone: () => void, onCancel: () => void, plain?: boolean}} parts
 *   `read` throws if a field cannot be read. A `reason` that is still blank does not hold up the preview.
 *   A `plain` form, such as a note's, has no preview.
 */
export function proposal(encounter, { fields, read: typed, verb, onDone, onCancel, plain: unpreviewed }) {
  const shown = h("div", { class: "d-outlook d-stack", "aria-live": "polite" });
  const outlet = h("div");
  const submit = submitButton(verb);
  /** Tells commands apart by all but their reason. @param {Command} command */
  const keyOf = (command) => JSON.stringify({ ...command, reason: "" });
  let dropsShownFor = "";
  /** @type {number[]} */
  let dropsShown = [];
  let newRulesAgreed = false;
  const read = () => /** @type {Command} */ (newRulesAgreed ? { ...typed(), accept_new_rules: true } : typed());

  /** Shows the actions that new rules would change, if that is the cause of the refusal. @param {unknown} error */
  function askAboutRules(error) {
    const { actions } = /** @type {{actions?: {seq: number, type: string}[]}} */ (error);
    const agree = () => {
      newRulesAgreed = true;
      look();
    };
    if (actions?.length) fill(shown, newRules(actions, agree));
    return Boolean(actions?.length);
  }

  /** Lets the button accept these drops, for the command with that key alone. @param {string} key @param {Drop[]} drops */
  function arm(key, drops) {
    dropsShownFor = drops.length ? key : "";
    dropsShown = drops.map((drop) => drop.seq);
    fill(submit, dropsShownFor ? `${verb} and drop ${drops.length}` : verb);
  }

  const look = coalesced(async () => {
    if (unpreviewed) return;
    try {
      const command = read();
      const preview = await encounter.preview(command.reason === "" ? { ...command, reason: "Preview" } : command);
      fill(shown, outlook(encounter.state, preview));
      arm(keyOf(command), preview.drops);
    } catch (error) {
      const unfinished = element.querySelector(":invalid:not([type=checkbox], [data-reason])");
      fill(shown, h("p", { class: "d-muted" }, unfinished ? "" : causeOf(error)));
      arm("", []);
      askAboutRules(error);
    }
  });

  async function send() {
    const command = read();
    const key = keyOf(command);
    try {
      await encounter.send(key === dropsShownFor ? { ...command, accept_drops: dropsShown } : command);
      onDone();
    } catch (error) {
      const { drops } = /** @type {{drops?: Drop[]}} */ (error);
      if (askAboutRules(error)) return;
      if (!drops?.length) throw error;
      fill(shown, dropped(encounter.state, drops));
      arm(key, drops);
    }
  }

  const buttons = h("div", { class: "d-row d-end d-verdict" }, button("Cancel", onCancel), submit);
  const element = form(() => attempt(outlet, send), { oninput: debounced(look, 150) }, fields, shown, outlet, buttons);
  element.addEventListener("input", () => fill(outlet));
  const follow = () => (element.isConnected ? look() : encounter.removeEventListener("change", follow));
  encounter.addEventListener("change", follow);
  look();
  return element;
}
