"""A spool that the release f00b5de wrote: reading it as it is, and its upgrade to format 2."""

import errno
import shutil
import signal
import subprocess

import pytest
from support.faults import Faults
from support.history import snapshot
from support.spool import SOURCE, Spool


class OldSpool(Spool):
    def __init__(self, root, conninfo):
        """`init` would upgrade it, so it is laid over a new spool's place."""
        super().__init__(root, conninfo)
        self.settings, self.conninfo = self.root / "assay.conf", conninfo
        self.unpack()

    def unpack(self):
        shutil.rmtree(self.root)
        subprocess.run(
            [
                "tar",
                "--no-same-owner",
                "-C",
                self.root.parent,
                "-xJf",
                SOURCE / "tests/spools/format-1.tar.xz",
            ],
            check=True,
        )
        self.edit("dbname=test0 user=reader", self.conninfo)

    def edit(self, old, new):
        assert old in self.settings.read_text()
        self.settings.write_text(self.settings.read_text().replace(old, new))

    def lines_set(self):
        return {line for line in self.settings.read_text().splitlines() if " = " in line and line[0] != "#"}


@pytest.fixture
def old(db, tmp_path):
    with OldSpool(tmp_path / "spool", db.conninfo) as spool:
        yield spool


def test_an_auditor_reads_it_and_nothing_changes(old):
    before = snapshot(old.root)
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", old.root, old.root]
    for command in (["verify"], ["list"], ["log"], ["show", old.ledger()[-1]["job"]], ["gc", "--dry-run"]):
        subprocess.run(read_only + old.command(*command), check=True, capture_output=True)
    report = old.json("verify")
    assert (report["jobs"], report["versions"]) == (8, 3) and report["pruned"] > 0
    assert snapshot(old.root) == before


def test_the_first_watcher_upgrades_it_and_carries_on(old, tmp_path):
    before, head, settings = snapshot(old.root), old.json("verify")["head"], old.settings.read_text()
    owners = old.lines_set() - {"format = 1"}
    assert "now has format 2" in old.assay("watch", "--once").stderr

    assert old.lines_set() == owners | {"format = 2"} and "keep_days = 400" in owners
    assert (old.root / "assay.conf.format1").read_text() == settings
    new = (Spool(tmp_path / "new", old.conninfo).root / "assay.conf").read_text().splitlines()
    assert set(new) - set(old.settings.read_text().splitlines()) == {
        "#keep_days = 90",
        "#input_rows = 100000",
        "search_seconds = 0",  # set by the tests' own Spool
    }
    assert not [path for path in (old.root, *old.root.iterdir()) if path.stat().st_mode & 0o077]

    reply, after = old.reply(old.root / "replies/runs/waiting.json"), snapshot(old.root)
    assert (reply["status"], reply["analysis"]["version"], reply["change"]) == ("ran", 3, "unchanged")
    assert all(after[path] == before[path] for path in before if path.startswith(("done", "failed")))
    (latest,) = old.root.glob("analyses/*/latest")
    assert latest.resolve().name.endswith(reply["job"]) and not (latest / "STALE.txt").exists()
    assert old.json("verify", "--head", head)["jobs"] == 9


@pytest.mark.parametrize("error", [0, errno.ENOSPC], ids=["killed", "disk full"])
def test_the_upgrade_may_be_interrupted_anywhere(old, error, thorough):
    faults = Faults(old)
    faults.arm()
    old.assay("init", env=faults.environment())
    upgraded = old.settings.read_text()
    # GLib tries a failed mkdir a second time.
    changes = [change for change in faults.changes() if not (error and change.call == "mkdir")]
    assert "assay.conf" in [change.path for change in changes]
    for change in changes if thorough else changes[bool(error) :: 5]:
        old.unpack()
        faults.arm(first=change.number, error=error)
        ending = old.assay("init", env=faults.environment(), status=None).returncode
        assert ending == (75 if error else -signal.SIGKILL), change
        assert old.json("verify")["jobs"] == 8
        old.assay("init")
        assert old.settings.read_text() == upgraded and not old.root.stat().st_mode & 0o077, change


def test_settings_that_format_2_refuses_stop_the_upgrade_but_no_reader(old):
    old.edit("keep_days = 400", "keep_days = 400\nkeep_days = 4")
    before = snapshot(old.root)
    assert "given twice" in old.assay("watch", "--once", status=2).stderr
    old.assay("verify")
    assert snapshot(old.root) == before


def test_an_old_version_stays_in_utc_and_runs_on_a_dataset(old, db, tmp_path):
    old.assay("dataset", "add", "west", "--table", "sales=sales_west")
    (analysis,) = (summary["id"] for summary in old.json("list"))
    reply = old.json("run", analysis, "--dataset", "west")
    assert reply["change"] == "first" and "timezone" not in reply
    (folder,) = old.json("export", tmp_path / "git")
    assert '"timezone": "UTC"' in (tmp_path / folder["folder"] / "recipe.json").read_text()
    assert [step["action"] for step in old.json("apply", tmp_path / "git")] == ["unchanged"]
    old.assay("verify")
