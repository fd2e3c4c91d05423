"""A spool with a little of everything in its history, made once and copied for each test that changes it."""

import hashlib
import json
import subprocess

from support import sales
from support.spool import Spool, said

UNRULY_TITLE = "销售 \x1b[2J\x1b]0;owned\x07 \u202egpj.exe\nSTALE: forged"
EDITED_SCRIPT = sales.BAR_SCRIPT.replace("as_index=False", "as_index=False, sort=True")


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class History:
    """`replies` has each job's reply under a name that says what it was."""

    def __init__(self, root, db):
        self.root, self.db, self.replies = root, db, {}
        with Spool(root, db.conninfo) as self.spool:
            self.id = self._send("first", "saved", sales.recipe())["analysis"]["id"]
            self._send("run", "ran", {"analysis": self.id})
            db.execute("UPDATE sales SET amount = amount * 2 WHERE region = 'east'")
            self._send("moved", "ran", {"analysis": self.id})
            self._send("at_lint", "rejected", sales.recipe("DELETE FROM sales", title=UNRULY_TITLE))
            self._send("at_fit", "rejected", sales.candidate(self.id, target="sales_gone"))
            self._send("at_testrun", "rejected", sales.recipe(script=sales.BAR_SCRIPT + "1 / 0\n"))
            averages = sales.GROUPED_SQL.replace("sum(", "avg(")
            self._send("at_compare", "rejected", sales.candidate(self.id, averages, target="sales_west"))
            self._send(
                "rewrite", "saved", sales.candidate(self.id, script=EDITED_SCRIPT, target="sales_west")
            )
            self._send(
                "elsewhere", "ran", {"analysis": self.id, "version": 1, "tables": {"sales": "sales_mid"}}
            )
            other = sales.recipe(title=UNRULY_TITLE, script=sales.BAR_SCRIPT + "# \x1b[31m\n")
            self.other = self._send("other", "saved", other)["analysis"]["id"]
            self._send("last", "ran", {"analysis": self.id})

    def _send(self, name, status, request):
        reply = self.replies[name] = self.spool.ask(request)
        assert reply["status"] == status, said(reply)
        assert reply.get("stage") == (name[3:] if name.startswith("at_") else None), said(reply)
        return reply

    def job(self, name):
        return self.replies[name]["job"]

    def dir(self, name):
        return self.replies[name]["dir"]

    def copy_to(self, root):
        subprocess.run(["cp", "-a", self.root, root], check=True)
        copy = Spool(root, self.db.conninfo)
        # The replies were copied too, so a request's name must not be used again.
        copy.numbers = self.spool.numbers
        return copy


def snapshot(root):
    """The hash of every file below `root`."""
    files = (path for path in root.rglob("*") if path.is_file())
    return {str(path.relative_to(root)): sha256(path.read_bytes()) for path in files}


def rewrite(path, change):
    """Replaces a file with `change` of its bytes, as an editor would, leaving its hard links alone."""
    data = change(path.read_bytes())
    assert data != path.read_bytes()
    path.unlink()
    path.write_bytes(data)


def write_ledger(spool, entries):
    """Writes `entries` as a sound chain, as a careful forger would."""
    prev, lines = "0" * 64, []
    for seq, entry in enumerate(entries, 1):
        lines.append(json.dumps(entry | {"seq": seq, "prev": prev}, separators=(",", ":")))
        prev = sha256(lines[-1].encode())
    (spool.root / "ledger.jsonl").write_text("".join(line + "\n" for line in lines))


def reseal(spool, relative):
    """Makes a changed job agree with its manifest, its SHA256SUMS and the whole ledger."""
    folder = spool.root / relative
    sums = snapshot(folder)
    del sums["SHA256SUMS"], sums["manifest.json"]
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["artifacts"] = {name: {"sha256": digest} for name, digest in sums.items()}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    sums["manifest.json"] = sha256((folder / "manifest.json").read_bytes())
    (folder / "SHA256SUMS").write_text("".join(f"{digest}  {name}\n" for name, digest in sums.items()))
    changed = {"sums": sha256((folder / "SHA256SUMS").read_bytes())}
    write_ledger(spool, [entry | changed if entry["dir"] == relative else entry for entry in spool.ledger()])


def problems(spool, *arguments):
    """What a failing `verify` names, as sorted (code, path or ledger line)."""
    report = spool.json("verify", *arguments, status=1)
    assert report["ok"] is False
    return sorted(((p["code"], p.get("line", p["path"])) for p in report["problems"]), key=str)
