"""The systemd units and the cron line in dist/."""

import shlex
import subprocess

from support.spool import BUILD, SOURCE


def as_installed(path):
    return path.read_text().replace("@bindir@", str(BUILD))


def test_systemd_finds_no_fault_with_the_units(tmp_path):
    for source in [*SOURCE.glob("dist/*.service.in"), *SOURCE.glob("dist/*.timer")]:
        (tmp_path / source.name.removesuffix(".in")).write_text(as_installed(source))
    units = sorted(tmp_path.iterdir())
    checked = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", *units], capture_output=True, text=True
    )
    assert len(units) == 5 and checked.returncode == 0 and "assay" not in checked.stderr, checked.stderr


def test_the_cron_line_runs_a_batch(spool):
    line = as_installed(SOURCE / "dist" / "assay.cron.in").splitlines()[-1]
    command = line.split(maxsplit=6)[6].replace("/var/lib/assay/spool", shlex.quote(str(spool.root)))
    assert b"0 of 0 ran" in subprocess.check_output(["/bin/sh", "-c", command], env={"PATH": "/usr/bin:/bin"})
