"""assay setup and assay doctor. The installers are stand-ins here: `make check` itself runs a real one."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from support.hosts import borrow_runtime
from support.scripts import borrow_only
from support.spool import ASSAY, SOURCE, Spool

# Notes its arguments, and unless told to fail makes a runtime from the tests' own libraries.
INSTALLER = f"""#!{sys.executable}
import os, sys
print(*sys.argv[1:], file=open(os.environ["CALLS"], "a"))
sys.path.append({str(SOURCE / "tests")!r})
from support.hosts import borrow_runtime
borrow_runtime(sys.argv[sys.argv.index("--prefix") + 1])
sys.exit(os.environ.get("FAILURE"))
"""


class Checkout:
    """A build folder of the test's own, with a stand-in for micromamba and no Python named."""

    def __init__(self, folder):
        self.folder, self.home, self.calls = folder, folder / "runtime", folder / "calls"
        shutil.copy(ASSAY, folder)
        (folder / "config.status").touch()
        self.calls.touch()
        (folder / "micromamba").write_text(INSTALLER)
        (folder / "micromamba").chmod(0o755)

    def setup(self, *arguments, status=0, **variables):
        environment = os.environ | {"ASSAY_PYTHON": "", "PATH": str(self.folder), "CALLS": str(self.calls)}
        command = [self.folder / "assay", "--spool", self.folder / "spool", "setup", *arguments]
        done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def python(self, *arguments, **variables):
        return Path(self.setup("--print-python", *arguments, **variables).removesuffix("\n"))


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_the_runtime_is_built_once(checkout):
    python = checkout.python()
    assert python.is_relative_to(checkout.home)
    assert "pandas" in checkout.setup() and checkout.python() == python
    (call,) = checkout.calls.read_text().splitlines()
    assert "--override-channels --channel conda-forge" in call and "pyarrow" in call and " pytest" not in call


def test_dev_adds_the_tests_packages(checkout):
    python = checkout.python("--dev")
    assert checkout.python("--dev") == python
    assert {"pytest-xdist", "python-duckdb", "pandas-stubs"} <= set(checkout.calls.read_text().split())


def test_an_upgrade_keeps_the_runtime_before_it_and_no_older_one(checkout):
    pythons = [checkout.python("--upgrade") for _ in range(3)]
    assert [python.exists() for python in pythons] == [False, True, True]
    assert checkout.python() == pythons[2]


def test_a_failed_upgrade_changes_nothing(checkout):
    python = checkout.python()
    complaint = checkout.setup("--upgrade", status=1, FAILURE="the channel is down")
    assert "the channel is down" in complaint and "setup.log" in complaint
    assert checkout.python() == python and len(list(checkout.home.glob("env-*"))) == 1


def test_a_runtime_that_lacks_a_library_is_built_again(checkout):
    old = checkout.python()
    borrow_only(old, without={"matplotlib", "seaborn", "scipy", "statsmodels"})
    assert "matplotlib" not in checkout.setup(ASSAY_PYTHON=str(old))
    assert checkout.python() != old and "matplotlib" in checkout.setup()
    assert "statsmodels" in checkout.calls.read_text().splitlines()[1]


def test_a_broken_runtime_is_built_again(checkout):
    checkout.python().unlink()
    assert checkout.python().exists()


def test_with_no_installer_the_cure_is_named(checkout):
    (checkout.folder / "micromamba").unlink()
    assert "python3-venv" in checkout.setup(status=1)


def test_a_named_python_is_checked_and_never_changed(checkout):
    python, _ = borrow_runtime(checkout.folder / "own")
    assert checkout.python(ASSAY_PYTHON=str(python)) == python
    assert "yours to upgrade" in checkout.setup("--upgrade", status=2, ASSAY_PYTHON=str(python))
    venv.create(checkout.folder / "bare", symlinks=True)
    complaint = checkout.setup(status=70, ASSAY_PYTHON=str(checkout.folder / "bare/bin/python"))
    assert "lacks pandas, pyarrow, plotly" in complaint
    assert not checkout.home.exists()


def doctor(spool, status=0, **options):
    report = spool.json("doctor", status=status, **options)
    assert report["ok"] == (status == 0)
    return {check["name"]: check for check in report["checks"]}


def statuses(checks):
    return " ".join(checks[name]["status"] for name in ("spool", "database", "role", "runtime", "sandbox"))


# With no runtime, doctor is spared the start of a sandbox.
NO_RUNTIME = {"env": os.environ | {"ASSAY_PYTHON": "/dev/null"}}


def test_doctor_passes_a_working_host(spool):
    checks = doctor(spool)
    assert statuses(checks) == "ok ok ok ok ok"
    assert "can read 4 of the tables, and change none" in checks["role"]["message"]


def test_doctor_without_a_spool_or_a_runtime(spool):
    (spool.root / "assay.conf").unlink()
    checks = doctor(spool, 1, **NO_RUNTIME)
    assert statuses(checks) == "failed skipped skipped failed skipped"
    assert "assay init" in json.dumps(checks["spool"]) and "assay setup" in json.dumps(checks["runtime"])


def test_doctor_on_a_damaged_spool_whose_database_is_down(tmp_path):
    spool = Spool(tmp_path / "spool", f"host={tmp_path} user=reader")
    (spool.root / "work").rmdir()
    checks = doctor(spool, 1, **NO_RUNTIME)
    assert statuses(checks).startswith("failed failed skipped")
    assert "assay init" in checks["spool"]["hint"] and "conninfo" in checks["database"]["hint"]


def test_doctor_weighs_the_role(spool, db):
    def role(user):
        spool.configure("database", conninfo=db.conninfo.replace("user=reader", f"user={user}"))
        return spool.assay("doctor", status=1, **NO_RUNTIME).stdout

    db.execute("CREATE ROLE idle LOGIN; CREATE ROLE editor LOGIN; GRANT SELECT, DELETE ON sales TO editor")
    assert 'warning  role      "idle" can read no table' in role("idle")
    assert "can change 1 of the tables, such as sales" in role("editor")
    refusal = role("postgres")
    assert "failed   role" in refusal and "CREATE ROLE" in refusal
    spool.configure("database", allow_superuser="true")
    assert 'warning  role      "postgres" is a superuser' in role("postgres")
