"""A response that is sent in pieces, and holds none of them while its client is slow or after it has gone."""

import asyncio
from collections.abc import AsyncIterator, Mapping

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send


class Download(StreamingResponse):
    """Starlette's own cancels its sender when the client goes, which leaves a piece in a reference cycle."""

    def __init__(self, pieces: AsyncIterator[bytes], headers: Mapping[str, str], media_type: str) -> None:
        super().__init__(pieces, headers=headers, media_type=media_type)
        self._pieces = pieces

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gone = asyncio.create_task(_until_gone(receive))
        try:
            await _sent(send, type="http.response.start", status=self.status_code, headers=self.raw_headers)
            while not gone.done() and await self._send_next(send):
                # This waits for the client, so a piece lies only in the connection's buffer, where it is counted.
                await _sent(send, type="http.response.body", body=b"", more_body=True)
        finally:
            gone.cancel()

    async def _send_next(self, send: Send) -> bool:
        """Whether there may be more to send."""
        piece = await anext(self._pieces, None)
        more = piece is not None
        return await _sent(send, type="http.response.body", body=piece or b"", more_body=more) and more


async def _sent(send: Send, **message: object) -> bool:
    try:
        await send(message)
    except OSError:  # Some servers say in this way that the client has gone.
        return False
    return True


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
