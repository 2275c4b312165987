"""Keeps the fight's terrain to the location's walls. Walls are PlanarAlly's to draw; a door moves from either side."""

from collections.abc import Awaitable, Callable
from itertools import groupby

from destrier_client.shapes import Json
from destrier_planarally.scene import Scene
from destrier_planarally.shapes import Point, Shape

PREFIX = "planarally-"
"""Begins the id of each wall that came from PlanarAlly. The fight's other terrain is left alone."""
_BLOCKS_BEHIND = 2


class Walls:
    def __init__(self, weld: Callable[[list[list[Point]]], Awaitable[list[list[Point]]]]) -> None:
        self._weld = weld
        self._drawn: list[Shape] = []
        self._traced: list[list[Point]] = []
        self._welded: list[list[Point]] = []
        self._wanted: dict[str, Json] = {}
        self._open: dict[str, bool] = {}
        """How each door last stood on both sides. One that PlanarAlly has otherwise has been moved there."""
        self._settled: tuple[object, object] | None = None
        """The terrain and the walls that were last found to agree."""

    async def survey(self, scene: Scene) -> bool:
        """Read the walls, and say whether someone has changed them in PlanarAlly."""
        tokens = {token.uuid for token in scene.tokens.values()}
        drawn = [shape for shape in scene.shapes if _kind(shape) and shape.uuid not in tokens]
        if drawn == self._drawn:
            return False
        traced = [(shape, line) for shape in drawn if len(line := _trace(scene, shape)) > 1]
        if (lines := [line for _, line in traced]) != self._traced:
            self._traced, self._welded = lines, await self._weld(lines)
        walls = [_wall(shape, line) for (shape, _), line in zip(traced, self._welded, strict=True)]
        redrawn = list(map(_form, walls)) != list(map(_form, self._wanted.values()))
        self._drawn, self._wanted = drawn, {wall["id"]: wall for wall in walls}
        return redrawn or any(wall.get("open") != self._open.get(wall["id"]) for wall in walls)

    def notes(self) -> list[str]:
        traced = [shape.name for shape in self._drawn if shape.has_svg_walls]
        return [f"{name} has its walls in an SVG file, which is not read: draw them." for name in traced]

    def edit(self, scene: Scene) -> Json | None:
        """The command that would bring the terrain in step."""
        terrain = scene.state["terrain"]
        if self._settled and self._settled[0] is terrain and self._settled[1] is self._wanted:
            return None
        laid = _laid(scene)
        parts: dict[str, list[object]] = {"walls": [], "open": [], "close": []}
        for id, wall in self._wanted.items():
            if id not in laid or _form(laid[id]) != _form(wall):
                parts["walls"].append(wall)
            elif "open" in wall and wall["open"] != laid[id]["open"] == self._open.get(id):
                parts["open" if wall["open"] else "close"].append(id)
        parts["remove"] = [id for id in laid if id not in self._wanted]
        if any(parts.values()):
            return {"type": "edit_terrain", **{part: things for part, things in parts.items() if things}}
        self._settled = terrain, self._wanted
        return None

    def shape_of(self, edit: Json) -> Shape | None:
        """A wall or a door that the command changes, unless it only removes some."""
        ids = {*edit.get("open", ()), *edit.get("close", ()), *(wall["id"] for wall in edit.get("walls", ()))}
        return next((shape for shape in self._drawn if PREFIX + shape.uuid in ids), None)

    async def follow(self, scene: Scene) -> None:
        """Open and shut PlanarAlly's doors as the fight has them."""
        doors = {shape.uuid: shape for shape in self._drawn if shape.is_door and scene.tokens}
        self._open = {id: wall["open"] for id, wall in _laid(scene).items() if "open" in wall} if doors else {}
        for uuid, door in doors.items():
            if self._open.get(PREFIX + uuid) == door.movement_obstruction and _kind(door) == "door":
                shut = not door.movement_obstruction
                await scene.game.change("Shape.Options.MovementBlock.Set", {"shape": uuid, "value": shut})
                if door.door_blocks == "both":
                    sight = {"shape": uuid, "value": _BLOCKS_BEHIND * shut}
                    await scene.game.change("Shape.Options.VisionBlock.Set", sight)


def _kind(shape: Shape) -> str | None:
    """Terrain is public, so what lies on the DM's layer is none."""
    if shape.layer == "dm":
        return None
    if shape.door_blocks in ("both", "movement"):
        return "door"
    return ("wall" if shape.vision_obstruction else "window") if shape.movement_obstruction else None


def _trace(scene: Scene, shape: Shape) -> list[Point]:
    if shape.has_svg_walls:
        return []
    measured = ((round(x, 3), round(y, 3)) for x, y in map(scene.layout.measure, shape.outline()))
    return [point for point, _ in groupby(measured)]


def _wall(shape: Shape, line: list[Point]) -> Json:
    """Players are told its name, so it has neither the shape's, which may be a secret, nor just an id."""
    kind = _kind(shape)
    wall = {"id": PREFIX + shape.uuid, "name": f"the {kind}", "kind": kind, "points": [list(point) for point in line]}
    return wall | ({"open": not shape.movement_obstruction} if kind == "door" else {})


def _laid(scene: Scene) -> dict[str, Json]:
    walls = (scene.state["terrain"] or {}).get("walls", ())
    return {wall["id"]: wall for wall in walls if wall["id"].startswith(PREFIX)}


def _form(wall: Json) -> object:
    return wall.get("kind", "wall"), wall["points"]
