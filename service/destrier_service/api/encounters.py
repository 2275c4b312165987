"""The routes that delete and export an encounter, and hand out its seats."""

import logging

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from destrier_engine.errors import NotFound, no_such
from destrier_engine.facade import Scenario, export, seat_name
from destrier_service import limits, tokens
from destrier_service.api.downloads import Download
from destrier_service.api.openapi import BYTES, LOG_FILE, described
from destrier_service.api.playing import At, Round
from destrier_service.api.requests import PRIVATE, answer, context_of, credential_of, rooms_of
from destrier_service.api.strict import StrictRoute
from destrier_service.rooms.access import too_many_seats
from destrier_service.rooms.room import Room

log = logging.getLogger("destrier")
router = APIRouter(prefix="/v1/encounters", tags=["Encounters"], route_class=StrictRoute)


class Seats(Struct):
    seats: list[str]


class Issued(Struct):
    token: str


class Series(Struct):
    encounters: list[str]


@router.delete("/{id}", **described(None, status=204))
async def delete_encounter(request: Request, id: str) -> Response:
    """Delete an encounter for good, and close its sockets. GM only."""
    await rooms_of(request).delete(id, credential_of(request))
    log.info("encounter deleted", extra={"encounter": id})
    return Response(status_code=204)


@router.get("/{id}/export", **described(LOG_FILE))
async def export_log(request: Request, id: str) -> Response:
    """The log file, with every secret but the pending seed. Only the GM may have it."""
    context = await context_of(request, id, gm_only=True)
    pieces, seating = await export(context.reader.timeline), context.room.access.seating
    headers = {**PRIVATE, "content-disposition": f'attachment; filename="{id}.jsonl"'}
    if seating.owner and not seating.revoked and credential_of(request).admin:
        headers["destrier-owner"] = seating.owner
    kind = BYTES if request.headers.get("accept") == BYTES else "application/jsonl"
    return Download(pieces, headers, kind)


@router.get("/{id}/scenario", **described(Scenario))
async def read_scenario(request: Request, id: str, at: At = None, round: Round = None) -> Response:
    """The fight as a scenario, from which it can be played again. Only the GM may have it."""
    return answer(await (await context_of(request, id, gm_only=True)).reader.scenario(at, round))


@router.get("/{id}/series", **described(Series))
async def list_series(request: Request, id: str) -> Response:
    """The fights that share this one's players and spectators, oldest first."""
    series = (await context_of(request, id)).room.access.seating.series
    fights = await rooms_of(request).store.fights_of(series) if series else []
    return answer(Series(fights or [id]))


@router.get("/{id}/seats", **described(Seats))
async def list_seats(request: Request, id: str) -> Response:
    """The seats that have a token. Only the GM may ask."""
    room = (await context_of(request, id, gm_only=True)).room
    return answer(Seats(sorted(room.access.seating.hashes)))


def _seat_named(room: Room, given: str) -> str:
    """The seat or the player that this is a spelling of, or else a new name."""
    name = seat_name(given)
    return room.access.named(name, room.timeline.head.state) or name


@router.put("/{id}/seats/{name}", **described(Issued))
async def issue_seat(request: Request, id: str, name: str) -> Response:
    """Issue a token for a player, `spectator` or `gm`. It replaces the old one, whose sockets close. GM only."""
    room = (await context_of(request, id, gm_only=True)).room
    name, token = _seat_named(room, name), tokens.new_token()
    if len(seats := room.access.seating.hashes) >= limits.SEATS and name not in seats:
        raise too_many_seats()
    await room.set_seat(credential_of(request), name, tokens.hash_of(token))
    log.info("seat issued", extra={"encounter": id, "seat": name})
    return answer(Issued(token))


@router.delete("/{id}/seats/{name}", **described(None, status=204))
async def revoke_seat(request: Request, id: str, name: str) -> Response:
    """Revoke a seat's token and close its sockets. GM only."""
    room = (await context_of(request, id, gm_only=True)).room
    name = _seat_named(room, name)
    if not await room.set_seat(credential_of(request), name, None):
        raise NotFound("There is " + no_such("seat", name, sorted(room.access.seating.hashes)))
    log.info("seat revoked", extra={"encounter": id, "seat": name})
    return Response(status_code=204)
