"""Wires the service together: the store, the room cache, the routes and the pages."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from http import HTTPStatus
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException

from destrier_engine.errors import Malformed
from destrier_service import logs, metrics, stores, tokens
from destrier_service.api import (
    converting,
    encounters,
    hosting,
    keys,
    multiplex,
    openapi,
    pages,
    pictures,
    playing,
    rulesets,
    sockets,
)
from destrier_service.api.gate import Gate
from destrier_service.api.requests import refusal
from destrier_service.garbage import collect_seldom
from destrier_service.problems import EXPECTED, problem, problem_of
from destrier_service.rooms.cache import RoomCache
from destrier_service.settings import Settings

log = logging.getLogger("destrier")
ROUTERS = (
    playing.router,
    hosting.router,
    encounters.router,
    keys.router,
    rulesets.router,
    pictures.router,
    converting.router,
    sockets.router,
    multiplex.router,
    pages.router,
    pages.browser_router,
)


def create_app(settings: Settings) -> FastAPI:
    """One worker's app. `settings` has its Redis URL and its admin key filled in."""
    logs.configure(settings.log_level, settings.log_format)
    app = FastAPI(
        title="Destrier",
        version=version("destrier"),
        lifespan=partial(_lifespan, settings),
        openapi_url=None,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,  # Behind an HTTPS proxy, the redirect would lead to plain HTTP.
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    # Every right comes from a bearer token, never from a cookie or an address, so any origin may call.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["retry-after"],
        allow_private_network=True,
    )
    app.add_middleware(Gate)
    for router in ROUTERS:
        app.include_router(router)
    pages.mount_files(app, settings.public_url)
    for kind in (*EXPECTED, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer_failure)
    messages = sockets.MESSAGES + multiplex.MESSAGES
    app.openapi = cache(partial(openapi.document, app, settings.public_url, messages))  # type: ignore[method-assign]
    return app


@asynccontextmanager
async def _lifespan(settings: Settings, app: FastAPI) -> AsyncIterator[dict[str, RoomCache]]:
    assert settings.redis_url and settings.admin_key
    # A worker that replaces a dead one during an outage must start: if it failed to, uvicorn would stop all the others.
    store = stores.for_worker(settings)
    metrics.forget_dead_workers()
    if settings.workers > 1:
        log.info("worker started", extra={"pid": os.getpid()})
    rooms = RoomCache(store, tokens.hash_of(settings.admin_key))
    sweeping = asyncio.create_task(rooms.sweep())
    completing = asyncio.create_task(rooms.lister.complete_early())
    following = asyncio.create_task(_stop_with_parent())
    collect_seldom()
    # After each system call, the event loop waits this long for a thread that is parsing to let it go on.
    sys.setswitchinterval(0.0002)
    try:
        yield {"rooms": rooms}
    finally:
        for task in (sweeping, completing, following):
            task.cancel()
        await store.close()


async def _stop_with_parent() -> None:
    """End this worker when `serve` is killed, or it would keep the port."""
    if parent := multiprocessing.parent_process():
        while parent.is_alive():  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        signal.raise_signal(signal.SIGTERM)


async def _answer_failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        return refusal(
            problem(error.status_code, code, f"{error.detail}: the routes are listed at /docs."), error.headers
        )
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = Malformed(str(first["loc"][-1]), first["msg"].lower())
    return refusal(problem_of(error, request.path_params.get("id")))
