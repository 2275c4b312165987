"""The routes of an encounter's picture: the image under the grid, which is no part of the log."""

import logging
from collections.abc import Iterable
from functools import partial
from hashlib import sha256
from tempfile import TemporaryFile
from typing import IO, Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.types import Receive, Scope, Send

from destrier_engine import battlemaps
from destrier_engine.battlemaps import Placement
from destrier_engine.errors import Malformed
from destrier_engine.facade import parse, read
from destrier_service import limits, pictures
from destrier_service.api.connections import RATION
from destrier_service.api.downloads import Download
from destrier_service.api.openapi import BINARY, BYTES, described, json_of
from destrier_service.api.requests import answer, context_of, parsed_body, rooms_of
from destrier_service.api.strict import StrictRoute
from destrier_service.api.uploads import read_upload, uploaded
from destrier_service.pictures import Image, Picture
from destrier_service.problems import Denied
from destrier_service.rooms.room import Room
from destrier_service.store import Unavailable

log = logging.getLogger("destrier")
router = APIRouter(prefix="/v1/encounters/{id}/picture", tags=["Pictures"], route_class=StrictRoute)
_IMAGE = dict.fromkeys((BYTES, *battlemaps.IMAGE_TYPES), BINARY)
_ONLY_AN_IMAGE = {
    "cache-control": "private, no-cache",
    "content-security-policy": "default-src 'none'; sandbox",
    "x-content-type-options": "nosniff",
}
Corner = Annotated[float | None, Query(description="Of its top left corner, measured as a wall's points are.")]
Extent = Annotated[float | None, Query(description="In cells.")]


class _Download(Download):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A picture may be replaced while it is being sent. The client then finds it short, and asks again."""
        try:
            await super().__call__(scope, receive, send)
        except Unavailable as error:
            log.warning("a picture was cut short", extra={"cause": str(error)})


@router.put("", **described(Picture, body={BYTES: BINARY}))
async def put_picture(
    request: Request, id: str, x: Corner = None, y: Corner = None, width: Extent = None, height: Extent = None
) -> Response:
    """Store a PNG, JPEG or WebP image, or that of a Universal VTT map, in place of any other. GM only.

    Where the query does not say, a map's image lies as it would at 5 ft a square, and any other covers the field.
    """
    room = (await context_of(request, id, gm_only=True)).room
    store = pictures.archive_of(rooms_of(request).store)
    given = {"x": x, "y": y, "width": width, "height": height}
    async with uploaded(request, limits.MAP_FILE) as body:
        with TemporaryFile() as file:
            image, placement = await read_upload(body, partial(_extract, room, given, file))
            room = (await context_of(request, id, gm_only=True)).room  # The upload may have taken minutes.
            picture = await pictures.put(store, id, image, file, placement)
    await room.refresh()
    return answer(picture)


def _extract(room: Room, given: dict[str, float | None], file: IO[bytes], body: bytes) -> tuple[Image, Placement]:
    """Write the body's image to the file."""
    map_file = None if battlemaps.image_type(body) else battlemaps.open_map(body)
    image = _write(map_file.picture() if map_file else [body], file)
    fields = {name: value for name, value in given.items() if value is not None}
    if map_file and len(fields) < len(given):
        usual: Placement | None = battlemaps.Projection(map_file.frame(), room.ruleset.grid, battlemaps.FEET).placement
    else:
        usual = battlemaps.covering(room.timeline.head.state.terrain)
    if usual is None and not {"width", "height"} <= fields.keys():
        raise Malformed("width", "the terrain has no size for the picture to cover: give its width and height in cells")
    return image, read(fields, Placement, over=usual or Placement(0, 0, 1, 1))


def _write(pieces: Iterable[bytes], file: IO[bytes]) -> Image:
    digest, kind = sha256(), None
    for piece in pieces:
        if not (kind := kind or battlemaps.image_type(piece)):
            break
        digest.update(piece)
        file.write(piece)
    if kind is None:
        raise Denied(415, "not_an_image", "Send a PNG, JPEG or WebP image, or a Universal VTT map that has one.")
    size = file.tell()
    file.seek(0)
    return Image(digest.hexdigest(), kind, size)


@router.get("", **described(_IMAGE))
async def get_picture(request: Request, id: str) -> Response:
    """The image, to any seat. Its `ETag` is its hash, and `If-None-Match` is honoured."""
    known = (await context_of(request, id)).room.picture
    if known and f'"{known.hash}"' in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers={**_ONLY_AN_IMAGE, "etag": f'"{known.hash}"'})
    image, spans = await pictures.read(rooms_of(request).store, id)
    if ration := request.scope[RATION]:
        ration.charge(image.bytes * limits.BYTE_SECONDS)
    headers = {**_ONLY_AN_IMAGE, "etag": f'"{image.hash}"', "content-length": str(image.bytes)}
    return _Download(spans, headers, BYTES if request.headers.get("accept") == BYTES else image.type)


@router.delete("", **described(None, status=204))
async def delete_picture(request: Request, id: str) -> Response:
    """Delete the picture for good. GM only."""
    room = (await context_of(request, id, gm_only=True)).room
    await pictures.remove(rooms_of(request).store, id)
    await room.refresh()
    return Response(status_code=204)


@router.get("/placement", **described(Picture))
async def get_placement(request: Request, id: str) -> Response:
    """Which image it is, and where it lies. A socket is told this, and of every change to it."""
    if not (picture := (await context_of(request, id)).room.picture):
        raise pictures.no_picture()
    return answer(picture)


@router.put("/placement", **described(Picture, body=json_of(Placement)))
async def place_picture(request: Request, id: str) -> Response:
    """Move or stretch the picture, without sending it again. GM only."""
    await context_of(request, id, gm_only=True)
    placement = await parsed_body(request, lambda body: read(parse(body, toml=False), Placement))
    room = (await context_of(request, id, gm_only=True)).room  # The token may have been revoked meanwhile.
    picture = await pictures.place(rooms_of(request).store, id, placement)
    await room.refresh()
    return answer(picture)
