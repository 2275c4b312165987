"""Upcasting: a commit that earlier rules wrote is read as today's would have written it. Its bytes never change."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from destrier_engine import registry
from destrier_engine.errors import Refusal
from destrier_engine.history.timeline import Timeline
from destrier_engine.inputs.reading import match, normalise
from destrier_engine.inputs.scenario import Json
from destrier_engine.rules.book import as_mark
from destrier_engine.rules.ruleset import ENGINE_VERSION, AnyRuleset
from destrier_events import combat
from destrier_events.commits import UNREADABLE, Commit, encode
from destrier_events.facts import Event
from destrier_events.fast_decode import PartialCommit
from destrier_events.history import Corrected

C = TypeVar("C", bound=Commit | PartialCommit)
Age = Literal["current", "older", "newer", "unknown"]
Part = Literal["sheet", "mount_sheet", "options", "marks", "command"]
_WHOLE = (combat.Created, combat.OptionsSet, combat.Joined, combat.Edited, combat.Shot)
"""The events that hold a sheet or the options with every default filled in, which a later version may add to."""


def _versions(stamp: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"([1-9][0-9]{0,8})\.([1-9][0-9]{0,8})", stamp)
    return (int(found[1]), int(found[2])) if found else None


def age(ruleset: AnyRuleset, stamp: str) -> Age:
    """Of a commit's `rules`. Versions count from 1, so an `unknown` one was never written by any Destrier."""
    if stamp == ruleset.stamp:
        return "current"
    if (versions := _versions(stamp)) is None:
        return "unknown"
    return "older" if versions[0] <= ENGINE_VERSION and versions[1] <= ruleset.version else "newer"


class UpgradingTimeline(Timeline):
    """A timeline whose commits and states are in the shapes of the installed rule set, if there is one."""

    def upcast(self, ruleset: str, commits: Sequence[C]) -> Sequence[C]:
        today = self.shapes(ruleset)
        if not today or (len(commits) == 1 and commits[0].rules == today):
            return commits
        return [each if each.rules == today else upgraded(registry.ruleset(ruleset), each) for each in commits]

    def shapes(self, ruleset: str) -> str:
        try:
            return registry.ruleset(ruleset).stamp
        except Refusal:
            return ""


def upgraded(ruleset: AnyRuleset, commit: C, mounts: Collection[str] = ()) -> C:
    """`mounts` are those that the commit's command may edit, if its own events do not show them."""
    upgrader = _upgrader(ruleset, commit.rules)
    if upgrader is None or not (upgrader.steps or any(isinstance(event, _WHOLE) for event in commit.events)):
        return commit
    edited = (event.combatant for event in commit.events if isinstance(event, combat.Edited))
    mounts = [*mounts, *(facts.id for facts in edited if facts.kind == "mount")]
    # What a step cannot read stays as it is, so that the log still opens and exports.
    with suppress(*UNREADABLE, TypeError, AttributeError, LookupError, ValueError):
        changes: Json = {"events": tuple(new for old in commit.events for new in upgrader.event(old, mounts))}
        if isinstance(commit, Commit):
            changes["command"] = upgrader.stored_command(commit.command, mounts)
        return replace(commit, **changes)
    return commit


@lru_cache(maxsize=64)
def _upgrader(ruleset: AnyRuleset, stamp: str) -> "_Upgrader | None":
    versions = _versions(stamp)
    return _Upgrader(ruleset, versions[1]) if versions and age(ruleset, stamp) == "older" else None


class _Upgrader:
    """Finds every sheet, option, mark and command in what one version stored, and takes it through the later steps."""

    def __init__(self, ruleset: AnyRuleset, version: int) -> None:
        self._ruleset = ruleset
        self.steps = sorted((step for step in ruleset.upgrades if step.to > version), key=lambda step: step.to)

    def _part(self, part: Part, stored: Json) -> Json:
        for step in self.steps:
            stored = getattr(step, part)(stored)
        return stored

    def _whole(self, part: Part, stored: Raw) -> Raw:
        upgraded = self._part(part, msgspec.json.decode(stored))
        return Raw(encode(msgspec.convert(upgraded, getattr(self._ruleset, part))))

    def _marks(self, stored: Json) -> Any:
        return {name: as_mark(value) for name, value in self._part("marks", stored).items()}

    def event(self, event: Event, mounts: Collection[str]) -> Iterable[Event]:
        match event:
            case combat.Created() | combat.OptionsSet():
                return [replace(event, options=self._whole("options", event.options))]
            case combat.Joined(combatant=facts) | combat.Edited(combatant=facts):
                sheet = self._whole("mount_sheet" if facts.kind == "mount" else "sheet", facts.sheet)
                return [replace(event, combatant=replace(facts, sheet=sheet, marks=self._marks(facts.marks)))]
            case combat.Shot(kind=kind):
                return [replace(event, sheet=self._whole("mount_sheet" if kind == "mount" else "sheet", event.sheet))]
            case combat.Marked():
                marks = self._marks({event.mark: event.value})
                return [replace(event, mark=name, value=value) for name, value in marks.items()]
            case combat.Lapsed():
                marks = self._marks(dict.fromkeys(event.marks))
                return [replace(event, marks=tuple(sorted(marks)))] if marks else []
            case combat.Played() | combat.Dropped():
                return [replace(event, command=self.stored_command(event.command, mounts))]
            case Corrected():
                drops = (replace(d, type=self._part("command", {"type": d.type})["type"]) for d in event.drops)
                return [replace(event, drops=tuple(drops))]
        return [event]

    def stored_command(self, stored: Raw, mounts: Collection[str]) -> Raw:
        if not self.steps:
            return stored
        was = msgspec.json.decode(stored)
        now = self._command(msgspec.json.decode(stored), mounts)
        if now == was:
            return stored
        return Raw(encode(now if now["type"] == "create" else self._ruleset.read_command(now)))

    def _command(self, command: Json, mounts: Collection[str]) -> Json:
        command = self._part("command", _plainly(command))
        match command:
            case {"type": "create", "scenario": dict(scenario)}:
                self._within(scenario, "options", "options")
                scenario["combatants"] = list(map(self._spec, scenario.get("combatants", ())))
            case {"type": "add"}:
                for key in (key for key in ("combatant", "mount") if command.get(key)):
                    command[key] = self._spec(command[key], mount=key == "mount")
                if command.get("combatants"):
                    command["combatants"] = list(map(self._spec, command["combatants"]))
            case {"type": "edit", "target": target, "set": dict(changes)}:
                changes = command["set"] = _plainly(changes)
                self._within(changes, "sheet", "mount_sheet" if match(str(target), mounts) else "sheet")
                self._within(changes, "marks", "marks")
            case {"type": "set_options"}:
                self._within(command, "set", "options")
            case {"type": "batch", "commands": list(plays)}:
                command["commands"] = [self._command(play, mounts) for play in plays]
            case {"type": "replace", "command": dict(play)}:
                command["command"] = self._command(play, mounts)
        return command

    def _spec(self, spec: Json, *, mount: bool = False) -> Json:
        spec, ruleset = _plainly(spec), self._ruleset
        preset = spec.get("preset")
        if isinstance(preset, str) and (key := match(preset, ruleset.presets)):
            mount = isinstance(ruleset.presets[key].sheet, ruleset.mount_sheet)
        elif not mount:
            mount = any(
                [isinstance(preset, dict), spec.get("kind") == "mount", *map(spec.get, ("rider", "passengers"))]
            )
        self._within(spec, "preset", "mount_sheet")
        self._within(spec, "sheet", "mount_sheet" if mount else "sheet")
        self._within(spec, "marks", "marks")
        return spec

    def _within(self, holder: Json, key: str, part: Part) -> None:
        if isinstance(holder.get(key), dict):
            holder[key] = self._part(part, holder[key])


def _plainly(typed: Json) -> Json:
    """The commands inside a batch or a `replace` were stored as they were typed, with their keys and type misspelt."""
    plain = {normalise(key).replace("-", "_"): value for key, value in typed.items()}
    return plain | ({"type": normalise(plain["type"]).replace("-", "_")} if "type" in plain else {})
