"""A stand-in for PlanarAlly's server. It does what 2026.1.2 was seen to do with the messages that the tests send.

As there, a message that is not understood raises, and so gets no answer.
"""

import asyncio
import json
import socket
from collections import defaultdict
from urllib.parse import parse_qsl

import socketio
from aiohttp import web

NAMESPACE = "/planarally"
LAYERS = ("map", "tokens", "dm", "fow")
FLAGS = {
    "Invisible": "is_invisible",
    "Defeated": "is_defeated",
    "MovementBlock": "movement_obstruction",
    "VisionBlock": "vision_obstruction",
    "Name": "name",
}


class Room:
    def __init__(self, creator):
        self.roles = {creator: 1}
        self.settings = {"grid_type": "SQUARE", "unit_size": 5.0, "unit_size_unit": "ft"}
        self.shapes, self.layers, self.users, self.viewports = {}, {}, {}, {}
        self.turns = {"data": [], "round": 0, "turn": 0, "isActive": False}

    def sees(self, user, layer):
        return self.roles[user] == 1 or layer != "dm"

    def may(self, user, uuid, right):
        shape = self.shapes[uuid]
        owns = any(owner["user"] == user and owner[f"{right}_access"] for owner in shape["owners"])
        return self.roles[user] == 1 or (self.layers[uuid] == "tokens" and (owns or shape[f"default_{right}_access"]))

    def player(self, user, name):
        """Only a DM is told of anyone's connections."""
        sids = [sid for sid in self.users if self.users[sid] == name]
        clients = [
            {"client": sid} | ({"viewport": self.viewports[sid]} if sid in self.viewports else {}) for sid in sids
        ]
        return {"core": {"name": name, "role": self.roles[name]}} | ({"clients": clients} if self.roles[user] else {})

    def shown(self, user, uuid):
        shape = self.shapes[uuid]
        return shape | {
            "trackers": [one for one in shape["trackers"] if one["visible"] or self.may(user, uuid, "edit")]
        }


class StandIn:
    async def __aenter__(self):
        self._passwords, self._rooms, self._seated = {}, {}, {}
        self._sio = socketio.AsyncServer()
        self._sio.on("connect", self._connect, NAMESPACE)
        self._sio.on("disconnect", self._disconnect, NAMESPACE)
        self._sio.on("*", self._handle, NAMESPACE)
        app = web.Application()
        app.router.add_post("/api/{what}", self._post)
        self._sio.attach(app)
        self._runner, listening = web.AppRunner(app, shutdown_timeout=0.1), socket.create_server(("127.0.0.1", 0))
        await self._runner.setup()
        await web.SockSite(self._runner, listening).start()
        self.url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        await self._sio.shutdown()
        await self._runner.cleanup()
        pings = asyncio.all_tasks() - {asyncio.current_task()}
        for task in pings:
            task.cancel()
        await asyncio.gather(*pings, return_exceptions=True)

    async def _post(self, request):
        what, body, response = request.match_info["what"], await request.json(), web.Response()
        if what == "register":
            self._passwords[body["username"]] = body["password"]
        if what == "rooms":
            self._rooms[f"{request.cookies['user']}/{body['name']}"] = Room(request.cookies["user"])
        elif what == "invite":
            self._rooms[body["code"]].roles[request.cookies["user"]] = 0
        elif self._passwords.get(body["username"]) == body["password"]:
            response.set_cookie("user", body["username"])
        else:
            response.set_status(401)
        return response

    async def _connect(self, sid, environ):
        query, user = dict(parse_qsl(environ["QUERY_STRING"])), environ["aiohttp.request"].cookies["user"]
        room = self._rooms.get(f"{query['user']}/{query['room']}")
        if not room or user not in room.roles:
            return False
        self._seated[sid], room.users[sid] = room, user
        return True

    async def _disconnect(self, sid, _):
        del self._seated.pop(sid).users[sid]

    async def _tell(self, sids, event, data=None):
        for sid in sids:
            await self._sio.emit(event, data, to=sid, namespace=NAMESPACE)

    async def _handle(self, event, sid, data=None):
        room = self._seated[sid]
        others = [other for other in room.users if other != sid]
        if event == "Location.Load":
            return await self._load(room, sid)
        if event == "Client.Viewport.Set":
            room.viewports[sid] = data
            return await self._tell(others, event, {"client": sid, "viewport": data})
        if event == "Shape.Get":
            return {"shape": room.shown(room.users[sid], data)}
        if event.startswith("Initiative."):
            return await self._turns(room, others, event, data)
        if event.startswith("Shape.Options.Tracker."):
            return await self._tracker(room, others, event, data)
        if event in ("Shape.Add", "Shapes.Layer.Change"):
            return await self._lay(room, others, event, data)
        return await self._tell(others, event, self._store(room, room.users[sid], event, data))

    def _store(self, room, user, event, data):
        """Gives what is relayed. A move is relayed whether or not it was stored, and without saying which."""
        match event.split("."):
            case ["Shapes", "Position", "Update"]:
                for moved in data["shapes"]:
                    if not data["temporary"] and room.may(user, moved["uuid"], "movement"):
                        (x, y), *rest = moved["position"]["points"]
                        room.shapes[moved["uuid"]] |= {"x": x, "y": y} | (
                            {"vertices": json.dumps(rest)} if rest else {}
                        )
                return data["shapes"]
            case ["Shapes", "Remove"]:
                for uuid in () if data["temporary"] else data["uuids"]:
                    del room.shapes[uuid]
                return data["uuids"]
            case ["Shape", "Options", flag, "Set"]:
                room.shapes[data["shape"]][FLAGS[flag]] = data["value"]
            case ["Shape", "Text", "Value", "Set"]:
                room.shapes[data["uuid"]]["text"] = data["text"]
            case ["Shape", "Order", "Set"]:
                room.shapes[data["uuid"]] = room.shapes.pop(data["uuid"])
            case ["Location", "Options", "Set"]:
                room.settings |= data["options"]
            case _:
                assert event == "Chat.Add"
        return data

    async def _lay(self, room, others, event, data):
        seeing = [sid for sid in others if room.sees(room.users[sid], data["layer"])]
        if event == "Shape.Add":
            if not data["temporary"]:
                room.shapes[data["shape"]["uuid"]], room.layers[data["shape"]["uuid"]] = data["shape"], data["layer"]
            return await self._tell(seeing, event, data)
        (uuid,) = data["uuids"]
        was, room.layers[uuid] = room.layers[uuid], data["layer"]
        for sid in others:
            if sid not in seeing:
                await self._tell([sid], "Shapes.Remove", [uuid])
            elif room.sees(room.users[sid], was):
                await self._tell([sid], event, data)
            else:
                added = {"shape": room.shown(room.users[sid], uuid), "floor": "ground", "layer": data["layer"]}
                await self._tell([sid], "Shapes.Add", [added])
        return None

    async def _tracker(self, room, others, event, data):
        shape, uuid = room.shapes[data["shape"]], data.get("uuid") or data["value"]
        trackers = {tracker["uuid"]: tracker for tracker in shape["trackers"]}
        if event.endswith("Create"):
            assert uuid not in trackers
            trackers[uuid] = data
            others = [sid for sid in others if data["visible"] or room.may(room.users[sid], data["shape"], "edit")]
        elif event.endswith("Update"):
            trackers[uuid] = trackers[uuid] | data
        else:
            del trackers[uuid]
        shape["trackers"] = list(trackers.values())
        await self._tell(others, event, data)

    async def _turns(self, room, others, event, data):
        match event.removeprefix("Initiative."):
            case "Add":
                room.turns["data"].append(data)
                return await self._tell(list(room.users), "Initiative.Set", room.turns)
            case "Wipe":
                room.turns |= {"data": [], "turn": 0}
            case "Active.Set":
                room.turns["isActive"] = data
            case kind:
                part = {"Turn.Update": "turn", "Round.Update": "round"}[kind]
                room.turns[part] = data[part]
        return await self._tell(others, event, data)

    async def _load(self, room, sid):
        user, layers = room.users[sid], defaultdict(list)
        for uuid in room.shapes:
            layers[room.layers[uuid]].append(room.shown(user, uuid))
        seen = [{"name": name, "shapes": layers[name]} for name in LAYERS if room.sees(user, name)]
        for event, data in {
            "CLEAR": None,
            "Room.Info.Set": {"invitationCode": next(code for code, other in self._rooms.items() if other is room)},
            "Players.Info.Set": [room.player(user, name) for name in room.roles],
            "Location.Set": {"id": 1, "name": "start", "options": {}},
            "Locations.Settings.Set": {"default": room.settings},
            "Board.Floor.Set": {"index": 0, "name": "ground", "layers": seen},
            "Initiative.Set": room.turns,
            "Location.Loaded": None,
        }.items():
            await self._tell([sid], event, data)
