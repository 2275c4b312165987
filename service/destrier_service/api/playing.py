"""The routes of a fight in progress: commands, the state, legal actions, the log, rulings and previews."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from msgspec.structs import replace

from destrier_engine.errors import Malformed
from destrier_engine.facade import (
    PAGE,
    Actions,
    AnyRuleset,
    Cards,
    Command,
    Explanation,
    Page,
    Preview,
    Reach,
    Reader,
    Standing,
    Update,
)
from destrier_service.api.openapi import COMMAND, IDEMPOTENCY_KEY, described
from destrier_service.api.requests import answer, context_of, credential_of, idempotency_key_of, reader_of, rooms_of
from destrier_service.api.strict import StrictRoute
from destrier_service.api.uploads import parsed_with_terrain
from destrier_service.rooms.room import index_map

router = APIRouter(prefix="/v1/encounters/{id}", tags=["Playing"], route_class=StrictRoute)
Text = Annotated[bool, Query(description="Give each commit its narration, as `text`.")]
At = Annotated[int | None, Query(description="As it was after this commit.")]
Round = Annotated[int | None, Query(description="As it was after the commit that began this round.")]


async def _command_of(request: Request, ruleset: AnyRuleset) -> Command:
    command = await parsed_with_terrain(request, ruleset.decode_command)
    if (given := idempotency_key_of(request)) is None:
        return command
    if command.id not in (None, given):
        raise Malformed("id", "it differs from the Idempotency-Key header: send one of them")
    return replace(command, id=given)


async def _mapped_reader_of(request: Request, id: str) -> Reader:
    reader = await reader_of(request, id)
    await index_map(reader.timeline)
    return reader


@router.post("/commands", **described(Update, body=COMMAND, parameters=[IDEMPOTENCY_KEY]))
async def send_command(request: Request, id: str, text: Text = False) -> Response:
    """Carry out a command. The answer comes once it is on disk, and a repeated `id` gets the first answer again."""
    credential = credential_of(request)
    room = await rooms_of(request).enter_to_write(id, credential)
    audience = room.seat_of(credential).audience
    command = await _command_of(request, room.ruleset)
    return answer((await room.submit(credential, command)).encode((audience, text)))


@router.get("", **described(Standing))
async def get_state(request: Request, id: str, at: At = None, round: Round = None) -> Response:
    """The state, as this seat may see it."""
    return answer(await (await reader_of(request, id)).state(at, round))


@router.get("/actions", **described(Actions))
async def list_actions(
    request: Request, id: str, actor: Annotated[str | None, Query(description="Only this combatant's.")] = None
) -> Response:
    """The plays and answers that this seat may send now. Each is accepted as it stands."""
    return answer(await (await _mapped_reader_of(request, id)).actions(actor))


@router.get("/cards", **described(Cards))
async def list_cards(
    request: Request,
    id: str,
    at: Annotated[int | None, Query(description="As they were after this commit.")] = None,
    combatant: Annotated[str | None, Query(description="Only this one's, with its weapons.")] = None,
) -> Response:
    """The figures and tags that matter in this rule set, for each combatant whose sheet this seat may see."""
    return answer(await (await _mapped_reader_of(request, id)).cards(at, combatant))


@router.get("/reach", **described(Reach))
async def list_reach(
    request: Request, id: str, actor: Annotated[str, Query(description="Who would move.")]
) -> Response:
    """The cells on which a `move` could end now: exactly those that it accepts as `to`."""
    return answer((await _mapped_reader_of(request, id)).reach(actor))


@router.get("/log", **described(Page))
async def read_log(
    request: Request,
    id: str,
    after: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, description=f"A page holds at most {PAGE:,}.")] = PAGE,
    text: Text = False,
    round: Annotated[int | None, Query(ge=0)] = None,
    combatant: str | None = None,
    rule: str | None = None,
) -> Response:
    """A page of commits. Each has its `round`, and `undone` if it is out of force. Go on with `after=next`."""
    context = await context_of(request, id)
    async with context.room.paging:
        return answer(await context.reader.log(after, limit, text=text, round=round, combatant=combatant, rule=rule))


@router.get("/rulings/{ruling}", **described(Explanation))
async def explain_ruling(request: Request, id: str, ruling: str) -> Response:
    """Why a ruling fell as it did, what it led to, and what has become of it."""
    return answer(await (await reader_of(request, id)).explain(ruling.strip()))


@router.post("/preview", **described(Preview, body=COMMAND, parameters=[IDEMPOTENCY_KEY]))
async def preview_command(request: Request, id: str) -> Response:
    """What a command would do. It stores nothing and shows no real die."""
    reader = await _mapped_reader_of(request, id)
    return answer(await reader.preview(await _command_of(request, reader.ruleset)))
