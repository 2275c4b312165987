"""Opens the store that the settings name, and checks it once before any worker starts."""

import asyncio
import logging
import math
from time import monotonic

from destrier_service.archive import ArchivingStore, Objects
from destrier_service.settings import ARCHIVE_AFTER, CannotServe, Settings, data_folder
from destrier_service.store import Loading, Silent, Store, Unavailable

log = logging.getLogger("destrier")

PATIENCE = 30
"""The seconds for which a Redis may be silent at the start, unless it is known to be loading."""


def for_worker(settings: Settings) -> Store:
    """A worker's store. It connects on first use, so that the worker can start during an outage."""
    store = _store(settings)
    if isinstance(store, ArchivingStore):
        store.start_sweeping(ARCHIVE_AFTER if settings.archive_after is None else settings.archive_after)
    return store


async def check(settings: Settings, *, repair: bool = False) -> None:
    """Raise CannotServe for what would not work, and warn of what may not."""
    if settings.archive_after is not None and not _archive_url(settings):
        raise CannotServe("With --redis-url, --archive-after needs an --archive-url.")
    if math.isnan(settings.archive_after or 0):
        raise CannotServe("--archive-after takes a number of seconds.")
    if repair and not _archive_url(settings):
        raise CannotServe("--repair is for the embedded store or an archive, and this server has neither.")
    store = _store(settings)
    try:
        await _check_once_started(store, settings, repair=repair)
    except Unavailable as error:
        raise CannotServe(
            f"Cannot use {'the embedded store' if settings.embedded else '--redis-url'}: {error}"
        ) from None
    finally:
        await store.close()


def _archive_url(settings: Settings) -> str | None:
    if settings.embedded and not settings.archive_url:
        return (data_folder(settings.data_dir) / "archive").absolute().as_uri()
    return settings.archive_url


def _store(settings: Settings) -> Store:
    assert settings.redis_url
    try:
        objects = Objects.at(url) if (url := _archive_url(settings)) else None
    except ValueError as error:
        raise CannotServe(f"Cannot use --archive-url: {error}") from None
    try:
        if objects:
            return ArchivingStore(settings.redis_url, objects, embedded=settings.embedded)
        return Store(settings.redis_url)
    except ValueError as error:
        raise CannotServe(f"Cannot use --redis-url: {error}") from None


async def _check_once_started(store: Store, settings: Settings, *, repair: bool) -> None:
    """A Redis that is loading answers only now and then, so on a busy machine it may seem to hang."""
    give_up, waiting = math.inf if settings.embedded else monotonic() + PATIENCE, False
    while True:
        try:
            return await _check_store(store, settings, repair=repair)
        except (Loading, Silent) as error:
            give_up = math.inf if isinstance(error, Loading) else give_up
            if monotonic() > give_up:
                raise
            if not waiting:
                log.info("waiting for Redis to start", extra={"cause": str(error)})
            waiting = True
        await asyncio.sleep(0.1)


async def _check_store(store: Store, settings: Settings, *, repair: bool) -> None:
    try:
        await store.healthy()
    except (Loading, Silent):
        raise
    except Unavailable:
        pass  # A full store may start, and the checks below name any other cause better.
    if not settings.embedded:
        await _check_redis(store, accept_data_loss=settings.accept_data_loss)
    if isinstance(store, ArchivingStore):
        await _check_archive(store, named=bool(settings.archive_url), repair=repair)
    elif await store.has_archived():
        log.error("this Redis has archived encounters, which answer 503 until --archive-url is given")


async def _check_redis(store: Store, *, accept_data_loss: bool) -> None:
    for node, rights in (await store.lacking_rights()).items():
        raise CannotServe(f"Redis at {node} denies this user {' '.join(rights)}: grant that with ACL SETUSER.")
    risks, cautions = await store.risks(), await store.cautions()
    if risks is None:
        log.warning("this Redis hides its settings, so Destrier could not check that it keeps its data")
    elif risks and not accept_data_loss:
        raise CannotServe(f"{' '.join(risks)} To run on it all the same, pass --accept-data-loss.")
    for warning in (*(risks or ()), *(cautions or ())):
        log.warning(warning)


async def _check_archive(store: ArchivingStore, *, named: bool, repair: bool) -> None:
    """An archive that has never worked stops the start. One that is away does not: live encounters can be played."""
    in_use = await store.has_archived()
    try:
        if in_use:
            await (store.identity.adopt() if repair else store.identity.check())
        elif named:
            await store.identity.try_out()
    except (Loading, Silent):
        raise
    except Unavailable as error:
        if repair or not in_use:
            raise CannotServe(f"Cannot use --archive-url: {error}") from None
        log.error("archived encounters will answer 503", extra={"cause": str(error)})
