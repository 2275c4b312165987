"""Keys, across two servers on one Redis."""

import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

from destrier_engine.encounter import verify
from tests.service.api.test_multiplex import opened, say
from tests.service.operations.duel import HURT, last_words
from tests.support.cast import SWORD, knight, orc, scenario
from tests.support.service import Table, expect, receive

DUEL = scenario(knight(), orc(hp=500))


def create(service, key, body=DUEL, once=None, **params):
    headers = {"Idempotency-Key": once} if once else {}
    return service.request("POST", "/v1/encounters", key, json=body, headers=headers, params=params)


def ids(service, key, **params):
    return [one["id"] for one in expect(service.request("GET", "/v1/encounters", key, params=params))["encounters"]]


def keys(service):
    return {key["id"]: key for key in expect(service.request("GET", "/v1/keys", service.admin_key))["keys"]}


def test_a_key_is_shown_once_and_kept_only_as_a_hash(first, redis):
    key = first.new_key("Zoë's bot", encounters=5)
    first.create(DUEL, by=key["key"])
    listed = keys(first)[key["id"]]
    assert (listed["name"], listed["limits"], listed["encounters"]) == ("Zoë's bot", {"encounters": 5}, 1)
    assert sha256(key["key"].encode()).hexdigest().startswith(key["id"])
    stored = b"".join(redis.client.hvals("destrier:{keys}:all"))
    assert key["id"].encode() in stored and key["key"] not in json.dumps(keys(first)) + first.log + stored.decode()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "name"),
        ({"name": "a", "limits": {"encounters": -1}}, "limits.encounters"),
        ({"name": "a", "limits": {"fights": 1}}, "limits.fights"),
    ],
)
def test_a_faulty_key_is_refused(first, body, field):
    assert expect(first.request("POST", "/v1/keys", first.admin_key, json=body), 422)["field"] == field


def test_revoking_a_key_ends_its_rights_and_its_gms_on_every_server_at_once(first, second):
    key = first.new_key()
    table = first.create(DUEL, by=key["key"]).on(second)
    table.tokens["key"] = key["key"]
    table.send("begin", by="key")
    with table.socket("key") as by_key, table.socket("gm") as by_gm, table.socket("ana") as by_ana:
        assert [receive(socket)["seat"] for socket in (by_key, by_gm, by_ana)] == ["gm", "gm", "ana"]
        assert first.request("DELETE", f"/v1/keys/{key['id']}", first.admin_key).status_code == 204
        assert [table.post(HURT, by=by).status_code for by in ("key", "gm")] == [401, 401]
        assert [last_words(socket, 4401)["code"] for socket in (by_key, by_gm)] == ["bad_token"] * 2
        assert table.send("attack", **SWORD, by="ana")["seq"] == receive(by_ana)["seq"]
    assert key["id"] not in keys(second) and ids(first, first.admin_key, owner=key["id"]) == [table.id]
    table.tokens["gm"] = expect(table.request("PUT", "/seats/gm", by="admin"))["token"]
    assert first.request("DELETE", f"/v1/keys/{key['id']}", first.admin_key).status_code == 404
    assert first.request("PUT", f"/v1/keys/{key['id']}", first.admin_key, json={"name": "Back"}).status_code == 409
    assert table.post(HURT).status_code == 200


def test_revoking_a_key_closes_its_sockets_that_follow_nothing_and_no_others(first, second):
    key, other = first.new_key(), first.new_key()
    with (
        opened(first, token=key["key"]) as near,
        opened(second, token=key["key"]) as far,
        opened(second, token=other["key"]) as bystander,
    ):
        assert [receive(socket)["type"] for socket in (near, far, bystander)] == ["welcome"] * 3
        first.request("DELETE", f"/v1/keys/{key['id']}", first.admin_key)
        assert [last_words(socket, 4401)["code"] for socket in (near, far)] == ["bad_token"] * 2
        say(bystander, "ping")
        assert receive(bystander) == {"type": "pong"}


def test_a_limit_holds_when_servers_race_and_counts_imports(first, second):
    key, log = first.new_key(encounters=3), first.create(DUEL).export()

    def attempt(number):
        service = (first, second)[number % 2]
        if number % 4 < 2:
            return create(service, key["key"])
        return service.request("POST", "/v1/encounters/import", key["key"], content=log)

    with ThreadPoolExecutor(12) as threads:
        answers = list(threads.map(attempt, range(12)))
    assert sorted(answer.status_code for answer in answers) == [201] * 3 + [409] * 9
    assert {answer.json().get("code") for answer in answers} == {None, "too_many_encounters"}
    made = [Table(second, answer.json()) for answer in answers if answer.is_success]
    assert sorted(ids(first, key["key"])) == sorted(table.id for table in made)

    assert made[0].request("DELETE", by="gm").status_code == 204
    assert [attempt(number).status_code for number in (2, 0)] == [201, 409]
    raised = {"name": "Paid", "limits": {"encounters": 4}}
    assert expect(second.request("PUT", f"/v1/keys/{key['id']}", first.admin_key, json=raised))["encounters"] == 3
    assert [attempt(number).status_code for number in (0, 1)] == [201, 409]


def test_a_place_that_a_crash_left_taken_is_given_back(first, redis):
    key = first.new_key(encounters=3)
    kept = first.create(DUEL, by=key["key"])
    # One was being deleted, one was being created long ago, and one appeared just before its server died.
    redis.client.zadd(f"destrier:{{keys}}:owned:{key['id']}", {"deleted": 1, "never-made": 2, kept.id: 2})
    assert [create(first, key["key"]).status_code for _ in range(3)] == [201, 201, 409]


def test_a_key_cannot_choose_an_id_or_an_owner_and_the_admin_can(first):
    key, other = first.new_key(), first.new_key()
    assert expect(create(first, key["key"], id="mine"), 403)["field"] == "id"
    assert expect(create(first, key["key"], owner=other["id"]), 403)["field"] == "owner"
    assert first.request("GET", "/v1/encounters", key["key"], params={"owner": other["id"]}).status_code == 403
    assert expect(create(first, first.admin_key, owner="0" * 32), 422)["field"] == "owner"
    given = expect(create(first, first.admin_key, owner=key["id"], id="a-gift"), 201)
    assert (ids(first, key["key"]), ids(first, other["key"])) == ([given["id"]], [])


def test_another_keys_damaged_encounter_does_not_exist_and_its_gm_can_delete_it(first, second, redis):
    table = first.create(DUEL, by=first.new_key()["key"]).on(second)
    redis.client.xtrim(f"destrier:{{e:{table.id}}}:log", maxlen=0, approximate=False)
    table.tokens["other"] = first.new_key()["key"]
    assert [table.request("GET", by=by).status_code for by in ("other", "gm")] == [404, 409]
    assert [table.request("DELETE", by=by).status_code for by in ("other", "ana", "gm")] == [404, 403, 204]


def test_a_repeated_create_gives_the_same_encounter_with_replacement_tokens(first, second):
    key, other = first.new_key(encounters=1)["key"], first.new_key()["key"]
    made = Table(first, expect(create(first, key, once="week 1"), 201))
    again = Table(second, expect(create(second, key, once='"week 1"'), 201))
    assert again.id == made.id and ids(first, key) == [made.id]
    for seat in ("gm", "ana", "spectator"):
        assert [table.request("GET", by=seat).status_code for table in (made, again)] == [401, 200]
    assert expect(create(first, key, DUEL | {"name": "Other"}, once="week 1"), 422)["code"] == "id_reused"
    others = {expect(create(first, by, once="week 1"), 201)["id"] for by in (other, first.admin_key)}
    assert len(others | {made.id}) == 3


def test_racing_repeats_make_one_encounter(first, second):
    key = first.new_key(encounters=1)["key"]
    with ThreadPoolExecutor(8) as threads:
        made = list(threads.map(lambda at: expect(create((first, second)[at % 2], key, once="x"), 201), range(8)))
    assert {one["id"] for one in made} == set(ids(first, key)) and len(ids(first, key)) == 1
    assert sum(Table(first, one).request("GET").is_success for one in made) == 1


def test_an_import_and_a_chosen_id_can_be_repeated_too(first):
    def send(once):
        more = {"content": log, "headers": {"Idempotency-Key": once}, "params": {"id": "restored"}}
        return first.request("POST", "/v1/encounters/import", first.admin_key, **more)

    log = first.create(DUEL).export()
    assert [expect(send("a"), 201)["seq"] for _ in range(2)] == [2, 2]
    assert expect(send("b"), 409)["code"] == "exists"


def test_a_seat_that_is_acted_sees_what_it_would_and_the_log_says_who_sent_it(first):
    key = first.new_key()["key"]
    table = first.create(scenario(knight(player="Zoë"), orc(hp=500)), by=key)
    table.tokens["key"], as_zoe = key, {"Destrier-Seat": "ZOË".encode()}
    table.send("begin")
    assert expect(table.request("GET", by="key", headers=as_zoe)) == table.get(by="Zoë")
    assert table.post(HURT, by="key", headers=as_zoe).status_code == 403
    assert expect(table.request("GET", headers={"Destrier-Seat": "Zoey"}), 422)["code"] == "unknown_seat"

    blow = {"type": "attack", **SWORD}
    update = expect(table.post(blow, by="key", headers=as_zoe))
    assert "salt" not in update["commits"][0]
    with table.socket("gm", seat="Zoë") as socket:
        assert receive(socket)["state"] == table.state("Zoë")
        socket.send(json.dumps({"type": "end_turn", "actor": "aldric"}))
        assert receive(socket)["seq"] == 4
    expect(table.post({"type": "roll", "dice": "1d6", "reason": "Luck"}, by="Zoë", headers=as_zoe))
    table.send("overrule", ruling="3.1", outcome="miss", reason="Cover.", accept_drops=True)
    senders = [(commit["by"], commit.get("sent_by")) for commit in table.log("spectator")[2:]]
    assert senders[:3] == [("Zoë", "key"), ("Zoë", "gm"), ("Zoë", None)] and ("Zoë", "gm") in senders[4:]
    tallies = verify(table.export().splitlines()).seats
    assert (tallies["Zoë"].sent_by_others, tallies["gm"].sent_by_others) == (2, 0)
