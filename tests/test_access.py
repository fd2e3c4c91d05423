"""Who can read a spool, what root leaves in it, and what its settings may not hold."""

import pytest
from support.spool import codes
from support.users import OWNER, STRANGER, as_user, can, needs_root, owned_spool


def test_a_new_spool_is_private(spool):
    spool.ask({"analysis": "none"})
    spool.stop()
    assert (spool.root / "catalog.cache").exists()
    assert not [path for path in (spool.root, *spool.root.iterdir()) if path.stat().st_mode & 0o077]


@needs_root
def test_root_leaves_nothing_that_the_owner_cannot_change(db):
    with owned_spool(db.conninfo) as spool:
        reply = spool.json("run", "0" * 12, status=1)
        assert codes(reply) == ["unknown_analysis"] and spool.ledger()[-1]["user"] == "root"
        for command in (["run", "--all"], ["gc"], ["init"], ["watch", "--once"], ["verify"]):
            spool.assay(*command)
        assert {path.lstat().st_uid for path in spool.root.rglob("*")} == {OWNER}
        spool.assay("run", "0" * 12, status=1, **as_user(OWNER))
        assert spool.json("verify", **as_user(OWNER))["jobs"] == 2

        assert not can(as_user(STRANGER), "cat", spool.root / reply["dir"] / "request.json")
        assert "closed to this user" in spool.assay("list", status=2, **as_user(STRANGER)).stderr


@pytest.mark.parametrize(
    "conninfo",
    [
        "dbname=shop password=hunter2",
        "dbname='shop'password = 'hunter2'",
        "sslpassword=hunter2",
        "postgresql://ada:hunter2@localhost/shop",
        "postgres:///shop?user=ada&pass%77ord=hunter2",
    ],
)
def test_a_password_in_the_settings_is_refused_and_not_shown(spool, conninfo):
    spool.configure("database", conninfo=conninfo)
    refusal = spool.assay("list", status=2).stderr
    assert "holds a password" in refusal and "hunter2" not in refusal


@pytest.mark.parametrize(
    "conninfo", ["dbname=password passfile=/p password=''", "postgresql://ada@localhost:5432/password"]
)
def test_what_only_looks_like_a_password(spool, conninfo):
    spool.configure("database", conninfo=conninfo)
    assert spool.json("list") == []


@pytest.mark.parametrize("again", ["keep_days=2", "[retry]\nattempts = 3\n[History]\n  KEEP_DAYS = 2"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_setting_given_twice_is_refused(spool, again, newline):
    (spool.root / "assay.conf").write_text(
        f"[spool]\nformat = 2\n[history]\nkeep_days = 1\n{again}\n", newline=newline
    )
    last = 5 + again.count("\n")
    assert (
        f"[history] keep_days is given twice, on lines 4 and {last}" in spool.assay("list", status=2).stderr
    )
