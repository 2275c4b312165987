"""A copy of the location that PlanarAlly has stored, kept up from its events.

PlanarAlly relays each instant of a drag, and stores only the drop. So an event about a shape just marks it stale, and
the shape is read again: a drag shows here when it has ended, and not before.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from destrier_client.shapes import Json
from destrier_planarally.shapes import Shape

_DM = 1
_FORWARD = 1


@dataclass
class Initiative:
    """PlanarAlly's turn tracker. `entries` says of each shape, in order, whether players see it."""

    entries: list[tuple[str, bool]] = field(default_factory=list)
    turn: int = 0
    round: int = 0
    active: bool = False


class Board:
    def __init__(self) -> None:
        self.loaded = False
        self.outdated = False
        """Its floors or its DMs have changed, so it must be loaded again."""
        self.location: Json = {}
        self.floors: dict[int, str] = {}
        self.shapes: dict[str, Shape] = {}
        self.stale: set[str] = set()
        self.dms: set[str] = set()
        """The names of those with the DM's role, in lower case."""
        self.viewports: list[Json] = []
        """Those of the DMs' connections, as they were at the last load."""
        self.initiative = Initiative()
        self.passed: str | None = None
        """The shape whose turn someone has ended in the turn tracker."""
        self._defaults: Json = {}
        self._changed = defaultdict[int | None, Json](dict)
        """Settings by location, or None for the defaults. A load gives them as they were when this one connected."""

    def setting(self, name: str) -> Any:
        own = (self.location["options"] | self._changed[self.location["id"]]).get(name)
        return (self._defaults | self._changed[None])[name] if own is None else own

    def players_may(self, shape: Shape, right: str) -> bool:
        """Whether anyone but a DM has the right, `edit` or `movement`, over a shape."""
        owners = (owner for owner in shape.owners if owner.user.lower() not in self.dms)
        granted = getattr(shape, f"default_{right}_access") or any(getattr(o, f"{right}_access") for o in owners)
        return granted and shape.layer == "tokens"

    def put(self, shape: Json, floor: str, layer: str) -> None:
        self.shapes[shape["uuid"]] = msgspec.convert(shape | {"floor": floor, "layer": layer}, Shape)

    def hear(self, event: str, data: Any) -> None:
        if event.startswith("Shape"):
            self._hear_of_shapes(event, data)
        elif event.startswith("Initiative."):
            self._hear_of_turns(event.removeprefix("Initiative."), data)
        elif event.startswith("Floor") or event == "Player.Role.Set":
            self.outdated = True
        else:
            self._hear_of_location(event, data)

    def _hear_of_location(self, event: str, data: Any) -> None:
        match event:
            case "CLEAR" | "PARTIAL-CLEAR" | "Location.Change.Start":
                self.loaded, self.floors, self.shapes, self.initiative = False, {}, {}, Initiative()
            case "Players.Info.Set":
                dms = [player for player in data if player["core"]["role"] == _DM]
                self.dms = {dm["core"]["name"].lower() for dm in dms}
                self.viewports = [one["viewport"] for dm in dms for one in dm.get("clients", ()) if "viewport" in one]
            case "Location.Set":
                self.location = data
            case "Locations.Settings.Set":
                self._defaults = data["default"]
            case "Location.Options.Set":
                self._changed[data.get("location")] |= data["options"]
            case "Board.Floor.Set":
                self.floors[data["index"]] = data["name"]
                for layer in data["layers"]:
                    for shape in layer["shapes"]:
                        self.put(shape, data["name"], layer["name"])
            case "Location.Loaded":
                self.loaded = True

    def _hear_of_shapes(self, event: str, data: Any) -> None:
        match event, data:
            case "Shape.Add", {"temporary": True}:
                pass
            case "Shape.Add" | "Shape.Set", {"shape": shape, "floor": floor, "layer": layer}:
                self.put(shape, floor, layer)
            case "Shapes.Add", _:
                for added in data:
                    self.put(added["shape"], added["floor"], added["layer"])
            case "Shapes.Remove", _:
                for uuid in data:
                    self.shapes.pop(uuid, None)
            case "Shapes.Layer.Change" | "Shapes.Floor.Change", _:
                where = {part: data[part] for part in ("floor", "layer") if part in data}
                for uuid in self.shapes.keys() & data["uuids"]:
                    self.shapes[uuid] = replace(self.shapes[uuid], **where)
            case "Shapes.Position.Update", _:
                self.stale.update(moved["uuid"] for moved in data)
            case _, {"shape": str(uuid)} | {"uuid": str(uuid)}:
                self.stale.add(uuid)

    def _hear_of_turns(self, event: str, data: Any) -> None:
        turns = self.initiative
        match event:
            case "Set":
                entries = [(entry["shape"], entry["isVisible"]) for entry in data["data"]]
                self.initiative = Initiative(entries, data["turn"], data["round"], data["isActive"])
            case "Turn.Update":
                if data["direction"] == _FORWARD and turns.turn < len(turns.entries):
                    self.passed = self.passed or turns.entries[turns.turn][0]
                turns.turn = data["turn"]
            case "Turn.Set":
                turns.turn = data
            case "Round.Update":
                turns.round = data["round"]
            case "Active.Set":
                turns.active = data
            case "Remove":
                # PlanarAlly passes the turn of an entry that is taken out, which ends nobody's.
                turns.entries, self.passed = [entry for entry in turns.entries if entry[0] != data], None
            case "Wipe":
                turns.entries = []
