import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from destrier_service.garbage import collect_seldom  # noqa: E402
from tests.support.fight import Fight  # noqa: E402
from tests.support.service import Service  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """As the service does. Otherwise the collector would walk every collected test again and again."""
    collect_seldom()


@pytest.fixture
def fight(request):
    """A test marked `rule(id)` fails unless that rule shows in one of its events, modifiers or refusals."""
    fight = Fight()
    yield fight
    promised = {id for marker in request.node.iter_markers("rule") for id in marker.args}
    assert promised <= fight.fired, f"these rules never fired: {sorted(promised - fight.fired)}"


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One real service, on its embedded store, for every test that does not need its own."""
    with Service(tmp_path_factory.mktemp("service")) as running:
        yield running
