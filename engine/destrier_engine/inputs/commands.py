"""The commands that every rule set has. It subclasses one to add fields, and `Play` or `Tool` to add its own."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta

from destrier_engine import limits
from destrier_engine.dice import Notation
from destrier_engine.inputs.base import Input
from destrier_engine.inputs.powers import Edge, EffectSpec
from destrier_engine.inputs.scenario import Changes, CombatantSpec, Json, Names
from destrier_engine.inputs.terrain import Areas, TerrainSpec, Walls
from destrier_engine.limits import Amount, Face, Faces, Name, Place, Reason, Seq
from destrier_events.facts import Trigger

OUTCOME_ALIASES = {"hit": "success", "miss": "failure", "critical": "critical_success", "fumble": "critical_failure"}


class Adjustment(Input, frozen=True, kw_only=True, omit_defaults=True):
    """The GM's modifier. It goes to the first roll with that `rule`, `subject` and `step`, and to those like it."""

    value: Annotated[int, Meta(ge=-10_000, le=10_000)]
    reason: Reason
    rule: Name | None = None
    subject: Name | None = None
    step: Name | None = None


Adjustments = Annotated[tuple[Adjustment, ...], Meta(max_length=50)]
Inner = Annotated[Json, Meta(extra={"command": True})]
"""A command inside another. It is bounded once it has been read, by its own type."""


class Result(Input, frozen=True, kw_only=True, omit_defaults=True):
    """An attack that the tabletop has resolved. `damage` is after armour; without it, the rules roll the damage."""

    outcome: Literal["hit", "miss", "critical", "fumble", "critical_success", "success", "failure", "critical_failure"]
    natural: Face | None = None
    damage: Amount | None = None


class Command(Input, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    id: Name | None = None
    expect: Seq | None = None
    force: bool = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def needs_gm(self) -> bool:
        """Whether it has `force`, `modifiers`, `blind` or a `result`."""
        return bool(self.force or any(getattr(self, name, None) for name in ("modifiers", "result", "blind")))


class Action(Command, frozen=True, kw_only=True):
    """A command that changes the fight, and that one undo takes back."""

    compound: ClassVar[bool] = False
    """It is made of several plays."""

    modifiers: Adjustments = ()


class Play(Action, frozen=True, kw_only=True):
    """What a combatant does in its turn. Its player or the GM may send it."""

    actor: Name


class Tool(Action, frozen=True, kw_only=True):
    """What only the GM may do, in anyone's turn."""


class Move(Play, tag="move", frozen=True, kw_only=True):
    """Move to a cell, as far as possible toward a combatant or cell, or along a path. A trusted map is believed."""

    to: Place | None = None
    toward: str | Place | None = None
    path: Annotated[tuple[Place, ...], Meta(max_length=limits.PATH)] = ()
    distance: Annotated[int, Meta(ge=0, le=100_000)] | None = None
    facing: Name | None = None


class Attack(Play, tag="attack", frozen=True, kw_only=True):
    """Attack with the named weapon, or the first that can be used. Who may send a `result` is an option."""

    target: Name
    weapon: Name | None = None
    result: Result | None = None


class MountUp(Play, tag="mount", frozen=True, kw_only=True):
    """Get on a mount."""

    mount: Name


class Dismount(Play, tag="dismount", frozen=True, kw_only=True):
    """Get off."""


class Calm(Play, tag="calm", frozen=True, kw_only=True):
    """Try to calm one's spooked mount."""


class ReinIn(Play, tag="rein_in", frozen=True, kw_only=True):
    """Try to rein in the fleeing mount that one is on."""


class Catch(Play, tag="catch", frozen=True, kw_only=True):
    """Catch a fled mount that has no rider."""

    mount: Name


class EndTurn(Play, tag="end_turn", frozen=True, kw_only=True):
    """End the actor's turn."""


class OpenDoor(Play, tag="open_door", frozen=True, kw_only=True):
    """Open a door that is at hand."""

    door: Name


class CloseDoor(Play, tag="close_door", frozen=True, kw_only=True):
    """Shut a door that is at hand."""

    door: Name


class Use(Play, tag="use", frozen=True, kw_only=True):
    """Spend the turn's action on a power, one's own or one's mount's. With no aim, it is used on oneself."""

    power: Name
    targets: Names = ()
    at: Place | None = None


class Act(Play, tag="act", frozen=True, kw_only=True):
    """Spend the turn's action on something that the GM will judge."""

    text: Reason


class Delay(Play, tag="delay", frozen=True, kw_only=True):
    """Take the turn later in this round, after that combatant."""

    after: Name


class FreeRoll(Action, tag="roll", frozen=True, kw_only=True):
    """A provable roll that no rule reads, in any turn. Only the GM may roll `blind`, unseen by the table."""

    dice: Notation
    reason: Reason
    blind: bool = False


class SetOrders(Action, tag="set_orders", frozen=True, kw_only=True):
    """Give standing orders, in any turn: the choice to make, by the id of the rule that asks. Null withdraws one."""

    actor: Name
    orders: dict[Name, Name | None]


class Begin(Tool, tag="begin", frozen=True, kw_only=True):
    """Begin round 1. The sides or combatants that are `surprised` lose their turns in it."""

    surprised: Names = ()


class Finish(Tool, tag="finish", frozen=True, kw_only=True):
    """End the fight, perhaps naming the side that won."""

    winner: Name | None = None


class Rename(Tool, tag="rename", frozen=True, kw_only=True):
    """Give the encounter another name."""

    name: Name


class Note(Tool, tag="note", frozen=True, kw_only=True):
    """Put a line in the record."""

    text: Reason
    secret: bool = False


class ApplyEffect(Tool, tag="apply_effect", frozen=True, kw_only=True):
    """Put an effect on a combatant."""

    target: Name
    effect: EffectSpec


class EndEffect(Tool, tag="end_effect", frozen=True, kw_only=True):
    """End an effect before its time."""

    target: Name
    name: Name


class Call(Tool, frozen=True, kw_only=True):
    """The GM calls for a roll. If it is `blind`, the table sees only what follows from it."""

    blind: bool = False


class CallTest(Call, tag="test", frozen=True, kw_only=True):
    """Have a combatant take one of the rule set's tests."""

    target: Name
    test: Name | None = None
    edge: Edge | None = None


class Add(Tool, tag="add", frozen=True, kw_only=True):
    """Bring in a `combatant`, perhaps with his `mount`, or several `combatants` as a scenario lists them."""

    combatant: CombatantSpec | None = None
    mount: CombatantSpec | None = None
    combatants: Annotated[tuple[CombatantSpec, ...], Meta(max_length=limits.COMBATANTS)] = ()

    @property
    def specs(self) -> dict[str, CombatantSpec]:
        """By their paths."""
        listed = {f"combatants[{at}]": spec for at, spec in enumerate(self.combatants)}
        return {path: spec for path, spec in (("combatant", self.combatant), ("mount", self.mount)) if spec} | listed


class Remove(Tool, tag="remove", frozen=True, kw_only=True):
    """Take a combatant out."""

    target: Name


class Edit(Tool, tag="edit", frozen=True, kw_only=True):
    """Set facts about a combatant. It calls for no test, but conditions follow `hp`, and a rider who is down falls."""

    target: Name
    set: Changes


class PlaceAt(Tool, tag="place", frozen=True, kw_only=True):
    """Put a combatant, with its mount or riders, on a cell. It is not movement."""

    target: Name
    at: Place
    facing: Name | None = None


class Amounted(Tool, frozen=True, kw_only=True):
    """Takes an `amount`, or the `dice` to roll for it. The engine has filled it in before a rule set sees it."""

    target: Name
    amount: Amount = UNSET  # type: ignore[assignment]
    dice: Notation | None = None
    by: Name | None = None
    reason: Reason | None = None


class Damage(Amounted, tag="damage", frozen=True, kw_only=True):
    """Harm from outside the rules, after armour. It sets off seat tests and spooking."""

    critical: bool = False


class Heal(Amounted, tag="heal", frozen=True, kw_only=True):
    """Give hit points back."""


class Reveal(Tool, tag="reveal", frozen=True, kw_only=True):
    """Bring hidden combatants into the fight, with their mounts and riders."""

    targets: Names


class SetOff(Tool, tag="trigger", frozen=True, kw_only=True):
    """Change a pair's state, with what the rules attach to that change. `mount` seats `rider`, or the last one."""

    mount: Name
    name: Trigger
    rider: Name | None = None


class SetTurn(Tool, tag="set_turn", frozen=True, kw_only=True):
    """Give the turn to a combatant. Whoever had it takes it up again afterwards."""

    actor: Name


class EndRound(Tool, tag="end_round", frozen=True, kw_only=True):
    """End the round and begin the next."""


class SetOptions(Tool, tag="set_options", frozen=True, kw_only=True):
    """Change the encounter's options."""

    set: Json


class SetTerrain(Tool, tag="set_terrain", frozen=True, kw_only=True):
    """Lay a whole new map or, with null, take the map away."""

    terrain: TerrainSpec | None


class EditTerrain(Tool, tag="edit_terrain", frozen=True, kw_only=True):
    """Add walls and areas or replace those with their ids, remove others by id, and open or close doors."""

    walls: Walls = ()
    areas: Areas = ()
    remove: Names = ()
    open: Names = ()
    close: Names = ()


class Batch(Tool, tag="batch", frozen=True, kw_only=True):
    """Several commands as one action."""

    compound = True

    commands: Annotated[tuple[Inner, ...], Meta(min_length=1, max_length=limits.BATCH)]


class Auto(Tool, tag="auto", frozen=True, kw_only=True):
    """Bots play the turns of a side, or of these actors, until the turn is someone else's or the round ends."""

    compound = True

    side: Name | None = None
    actors: Names = ()


class Answer(Command, tag="answer", frozen=True, kw_only=True):
    """Answer the open prompt with a choice, with the faces of physical dice, or by letting the server roll."""

    prompt: Name
    choice: Name | None = None
    faces: Faces = ()
    roll: bool = False


class Undo(Command, tag="undo", frozen=True, kw_only=True):
    """Take back the last action, go back to the start of a round, or go to any commit."""

    round: Seq | None = None
    to: Seq | None = None


class Redo(Command, tag="redo", frozen=True, kw_only=True):
    """Take back the last undo."""


class Contest(Command, tag="contest", frozen=True, kw_only=True):
    """Dispute a ruling."""

    ruling: Name
    reason: Reason


class Uphold(Command, tag="uphold", frozen=True, kw_only=True):
    """Close a dispute and let the ruling stand."""

    dispute: Name
    reason: Reason


class Correction(Command, frozen=True, kw_only=True):
    """A change to the past. Later actions are run again on their old dice and answers."""

    reason: Reason
    accept_drops: bool | Annotated[tuple[Seq, ...], Meta(max_length=limits.CORRECTION_DEPTH)] = False
    """Agrees to lose the actions that `would_drop` lists now or, more safely, only those of these commits."""
    accept_new_rules: bool = False
    """Agrees that actions which earlier rules judged are run again under today's."""


class Overrule(Correction, tag="overrule", frozen=True, kw_only=True):
    """Change a ruling's modifiers, dice or outcome. With `replay: false` the decision is only recorded."""

    ruling: Name
    remove: Names = ()
    add: Adjustments = ()
    outcome: Name | None = None
    reroll: bool = False
    faces: Faces = ()
    replay: bool = True


class Replace(Correction, tag="replace", frozen=True, kw_only=True):
    """Put another command in the place of an earlier action."""

    seq: Seq
    command: Inner


class Strike(Correction, tag="strike", frozen=True, kw_only=True):
    """Take an earlier action out."""

    seq: Seq


SHARED: tuple[type[Command], ...] = (
    *(Use, Act, Delay, FreeRoll, Finish, Rename, Note, ApplyEffect, EndEffect, CallTest, Damage),
    *(EndTurn, SetOrders, Answer, Begin, Add, Remove, Edit, PlaceAt, Heal, Reveal, SetOff, SetTurn, EndRound),
    *(OpenDoor, CloseDoor, SetTerrain, EditTerrain),
    *(SetOptions, Batch, Auto, Undo, Redo, Contest, Uphold, Overrule, Replace, Strike),
)
"""The commands that the engine carries out unless a rule set takes them over."""
