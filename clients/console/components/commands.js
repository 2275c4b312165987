// A dialog for any command, with every field that the rule set's schema gives it.

/** @import {Encounter, Schema} from "./types.js" */
import { actionName } from "./choices.js";
import { openDialog } from "./dialog.js";
import { fill, h, labelled, select } from "./dom.js";
import { fields } from "./fields.js";
import { hintOf } from "./plain.js";
import { attempt } from "./problems.js";
import { proposal } from "./proposal.js";
import { commandsOf, commandTypes, given, PLUMBING, without } from "./schemas.js";

const GM_ONLY = ["force", "modifiers", "result"];

/**
 * @param {Encounter} encounter @param {Schema} root the rule set's schema
 * @param {{title: string, types: string[], values?: object, fixed?: object}} wanted
 *   The first of `types` is shown first. `values` fill the fields that have their names; `fixed` ones get no field.
 */
export function openCommand(encounter, root, { title, types, values = {}, fixed = {} }) {
  const [body, outlet] = [h("div", { class: "d-stack" }), h("div")];
  const ruleset = encounter.ruleset();
  const picker = select(
    types.map((type) => [type, actionName(type)]),
    types[0],
    { onchange: draw },
  );
  const dialog = openDialog(title, types.length > 1 && labelled("Action", picker), body, outlet);
  const close = () => dialog.close();

  async function draw() {
    const type = picker.value;
    const whole = commandsOf(root).get(type) ?? {};
    const isPlay = commandTypes(root, "plays").includes(type);
    const forGm = encounter.seat === "gm" && (isPlay || types.length > 1);
    const schema = without(whole, [...PLUMBING, ...Object.keys(fixed), ...(forGm ? [] : GM_ONLY)]);
    const { actor, target } = /** @type {Record<string, string>} */ ({ ...values, ...fixed });
    const context = { root, ruleset: await ruleset, state: encounter.state, about: actor ?? target };
    const form = fields(context, schema, values);
    const read = () => ({ type, ...fixed, ...given(schema, form.read()) });
    fill(
      body,
      h("p", { class: "d-muted" }, hintOf(whole) || null),
      proposal(encounter, { fields: form.element, read, verb: actionName(type), onDone: close, onCancel: close }),
    );
    if (types.length === 1) /** @type {HTMLElement | null} */ (body.querySelector("input, select"))?.focus();
  }
  attempt(outlet, draw);
  picker.focus();
}
