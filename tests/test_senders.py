"""`assay init --group`."""

from support.spool import codes, wait_for
from support.users import OWNER, SENDER, SENDERS, STRANGER, as_user, can, needs_root, owned_spool


@needs_root
def test_senders_drop_requests_and_read_replies_and_nothing_else(db):
    owner, sender = as_user(OWNER, SENDERS), as_user(SENDER, SENDERS)
    with owned_spool(db.conninfo) as spool:
        assert "must be in the group" in spool.assay("init", "--group", SENDERS, status=2).stderr
        assert "no group" in spool.assay("init", "--group", "no such", status=2).stderr
        spool.assay("init", "--group", SENDERS, **owner)
        spool.assay("init", **owner)
        spool.start(umask=0o077, **owner)
        wait_for(lambda: "watching" in spool.log.read_text(), "the watcher")

        reply = spool.json("run", "0" * 12, status=1, umask=0o077, **sender)
        assert codes(reply) == ["unknown_analysis"] and spool.ledger()[-1]["user"] == str(SENDER)
        for private in ("ledger.jsonl", "catalog.cache", f"{reply['dir']}/request.json"):
            assert not can(sender, "cat", spool.root / private)
        assert not can(sender, "ls", spool.root / "analyses") and can(sender, "ls", spool.root / "outputs")
        assert not can(sender, "touch", spool.root / "replies/runs/forged.json")
        assert not can(as_user(STRANGER), "ls", spool.root / "replies/runs")
