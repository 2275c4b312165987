import pytest
from playwright.sync_api import expect

from tests.browser.console import Host
from tests.support.browser import chromium, windows

expect.set_options(timeout=15_000)


# Playwright keeps an event loop running while it is open, so it must be closed before the asyncio tests start.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    with windows(browser) as open_page:
        yield open_page


@pytest.fixture
def start(service):
    """Starts a fight over HTTP, for tests that are not about starting one. As `host`, it gives the table `links`."""

    def start(scenario):
        table = service.create(scenario)
        table.links = {seat: f"{service.url}/#encounter={table.id}&token={key}" for seat, key in table.tokens.items()}
        return table

    return start


@pytest.fixture(scope="module")
def host(browser, service):
    with windows(browser) as open_page:
        yield Host(service, open_page(f"{service.url}/#token={service.admin_key}"))
