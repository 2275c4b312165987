"""Gives back the disk and the memory of encounters that have left the server, which by itself only ever grows."""

import time
from collections.abc import Mapping

from redis import Redis

from .disk import Disk

WORTHWHILE = 8 * 2**20
"""Fewer bytes than this are not reclaimed."""
SAMPLE_SECONDS = 0.12
"""The server measures its resident size ten times a second."""


class Compactor:
    def __init__(self, server: Redis, disk: Disk) -> None:
        self._server = server
        self._disk = disk
        self._least_waste = 0

    def compact(self) -> None:
        facts = self._server.info("persistence", "memory")
        used, waste = facts["used_memory"], _waste(facts)
        if facts["aof_rewrite_in_progress"]:
            return
        if facts["aof_current_size"] > 2 * used + WORTHWHILE and self._disk.has_room_for(used):
            self._server.bgrewriteaof()
        elif waste - self._least_waste > max(WORTHWHILE, used / 4):
            # In this build, MEMORY PURGE does nothing, and only a reset of Lua calls malloc_trim.
            self._server.script_flush("SYNC")
            # Measured at once, or what is freed until the next look would pass for waste that cannot be given back.
            time.sleep(SAMPLE_SECONDS)
            self._least_waste = _waste(self._server.info("memory"))
        else:
            self._least_waste = min(self._least_waste, waste)


def _waste(facts: Mapping[str, int]) -> int:
    return facts["used_memory_rss"] - facts["used_memory"]
