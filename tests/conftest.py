import pytest
from support import provoked, sales
from support.history import History
from support.postgres import Server
from support.spool import Spool

LONGEST = {
    f"test_{name}.py"
    for name in "package counterexamples datasets target faults verify watcher versions".split()
}


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]
    # A file is one worker's, so a long one that started late would leave the other cores idle.
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    Spool.shares_sandbox = not item.get_closest_marker("own_sandbox")


def pytest_sessionfinish(session):
    provoked.check(session)


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="every fault point and case, and full sizes")


@pytest.fixture(scope="session")
def thorough(request):
    return request.config.getoption("--thorough")


@pytest.fixture(scope="session")
def postgres():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def sales_template(postgres):
    database = postgres.new_database()
    database.execute(sales.TABLES)
    return database.name


@pytest.fixture(scope="module")
def db(postgres, sales_template):
    """A database of the module's own, holding the tables of support/sales.py."""
    return postgres.new_database(sales_template)


@pytest.fixture
def spool(db, tmp_path):
    """A new spool. Its watcher starts with the first wait for a reply."""
    with Spool(tmp_path / "spool", db.conninfo) as spool:
        yield spool


@pytest.fixture(scope="module")
def shared_spool(db, tmp_path_factory):
    """One spool and warm watcher for all the tests of a module that leave its settings alone."""
    with Spool(tmp_path_factory.mktemp("shared") / "spool", db.conninfo) as spool:
        yield spool


@pytest.fixture(scope="session")
def history(postgres, sales_template, tmp_path_factory):
    """Finished jobs of every kind, for tests that only read them."""
    return History(tmp_path_factory.mktemp("history") / "spool", postgres.new_database(sales_template))


@pytest.fixture
def copy(history, tmp_path):
    """A copy of that history's spool."""
    with history.copy_to(tmp_path / "spool") as spool:
        yield spool
