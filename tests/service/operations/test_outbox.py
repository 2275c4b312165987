"""Rooms share one outbox, and a fault in one of them stays there."""

import asyncio
import json
from unittest.mock import Mock

from destrier_engine.facade import GM
from destrier_engine.inputs.commands import Note
from destrier_engine.views.narration import Narrator
from destrier_service.rooms.cache import RoomCache
from destrier_service.store import Store
from destrier_service.tokens import Credential
from tests.service.operations.duel import duel


async def test_an_update_that_cannot_be_narrated_closes_its_readers_and_reaches_all_others(redis, first, monkeypatch):
    monkeypatch.setattr(Narrator, "commit", Mock(side_effect=KeyError("a rule set's slip")))
    rooms, narrated, plain = RoomCache(await Store.open(redis.url), ""), Mock(), Mock()
    both = [(await rooms.enter(duel(first).id))[0] for _ in range(2)]
    both[0].subscribers = {(GM.audience, True): {narrated}, (GM.audience, False): {plain}}
    both[1].subscribers = {(GM.audience, False): {plain}}
    await asyncio.gather(*(room.submit(Credential("", admin=True), Note(text="Dusk")) for room in both))
    await rooms.store.close()
    assert [json.loads(call.args[0].text)["seq"] for call in plain.push.call_args_list] == [3, 3]
    assert narrated.close.call_args.args[0] == 1011 and not narrated.push.called and not plain.close.called
