"""docs/tutorial.md, run as it is written."""

import os
import re
import subprocess

from support.spool import BUILD, SOURCE, with_shared_sandbox


def test_the_tutorials_commands_do_what_it_says(postgres, tmp_path):
    blocks = re.findall(
        r"^```sh\n(.*?)^```", (SOURCE / "docs/tutorial.md").read_text(), re.MULTILINE | re.DOTALL
    )
    path = f"{BUILD}:{postgres.bindir}:{os.environ['PATH']}"
    environment = os.environ | {
        "PATH": path,
        "PGHOST": str(postgres.folder),
        "PGUSER": "postgres",
        "ASSAY_SPOOL": "",
    }
    done = subprocess.run(
        ["bash", "-eu", "-c", "".join(blocks)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
        **with_shared_sandbox(environment),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    story = [
        "revenue: create",
        'since = "2024-04-01"',
        "4 of 4 ran",
        "FAILED .*, on shop_initech\n  missing_column",
        "a run failed",
        "revenue +3 of 4 +shop_initech +shop_globex",
        "ACKNOWLEDGED",
        "the edit changes report.html",
        "SAVED: .* version 2",
        "revenue: unchanged",
    ]
    assert re.search(".*".join(story), done.stdout, re.DOTALL), done.stdout
    assert len(list(tmp_path.glob("spool/analyses/*/datasets/*/latest/report.html"))) == 3
