"""Reports that carry plotly.js: kept in history without it, and whole everywhere else."""

import os
import re
import subprocess

import pytest
from support import sales
from support.history import problems, rewrite, sha256
from support.pages import new_browser
from support.spool import Spool

INLINE = sales.BAR_SCRIPT.replace(', include_plotlyjs="cdn"', "")
TELLS_ITS_HASH = (
    INLINE
    + 'import hashlib\nprint(hashlib.sha256(open(f"{OUTPUT_DIR}/report.html", "rb").read()).hexdigest())\n'
)


@pytest.fixture(scope="module")
def made(db, tmp_path_factory):
    with Spool(tmp_path_factory.mktemp("disk") / "spool", db.conninfo) as spool:
        spool.id = spool.save(sales.recipe(sales.GROUPED_SQL, TELLS_ITS_HASH))
        averages = sales.GROUPED_SQL.replace("sum(", "avg(")
        spool.refused = spool.ask(sales.candidate(spool.id, averages, INLINE, target="sales_west"))
        spool.run = spool.ask({"analysis": spool.id})
    return spool


@pytest.fixture
def spool(made, db, tmp_path):
    subprocess.run(["cp", "-a", made.root, tmp_path / "spool"], check=True)
    with Spool(tmp_path / "spool", db.conninfo) as copy:
        copy.numbers = made.numbers
        yield copy


def size(folder):
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def test_history_is_small_and_sha256sum_checks_it(made):
    assert size(made.root / made.run["dir"]) < 70_000
    assert made.refused["stage"] == "compare" and size(made.root / made.refused["dir"]) < 1_000_000
    (library,) = (made.root / "libraries").iterdir()
    assert library.stem == sha256(library.read_bytes())
    for entry in made.ledger():
        checked = subprocess.check_output(
            ["sha256sum", "-c", "SHA256SUMS"], cwd=made.root / entry["dir"], text=True
        )
        assert ".js: OK" in checked
    made.assay("verify")


def test_the_latest_report_and_the_outputs_are_what_the_script_wrote(made):
    written = made.job_file(made.run, "trials/run/script.log").read_text().strip()
    latest, output = (
        made.root / "analyses" / made.id / "latest/report.html",
        made.root / made.run["outputs"][0],
    )
    assert sha256(latest.read_bytes()) == sha256(output.read_bytes()) == written
    assert made.run["outputs"][0].startswith("outputs/") and output.stat().st_nlink == 1


def test_a_report_in_history_opens_in_place(made):
    with new_browser() as browser:
        browser.get(made.job_file(made.run, "trials/run/outputs/report.html").as_uri())
        assert len(browser.find_elements("css selector", ".bars .point")) == 5


def test_verify_names_a_changed_library_or_link(made, spool):
    (link,) = spool.job_file(made.run, "trials/run").glob("*.js")
    library, target = link.resolve(), link.readlink()
    link.unlink()
    link.symlink_to(library)
    assert problems(spool) == [("artifact_edited", str(link.relative_to(spool.root)))]
    link.unlink()
    link.symlink_to(target)
    rewrite(library, lambda data: data + b";")
    assert set(problems(spool)) == {("artifact_edited", f"libraries/{library.name}")}

    # A new report does not come to rest on the damaged copy.
    reply = spool.ask({"analysis": made.id})
    assert size(spool.root / reply["dir"]) > library.stat().st_size


def test_copies_expire_and_gc_frees_a_library_only_when_no_job_needs_it(made, spool):
    (library,) = (spool.root / "libraries").iterdir()
    for path in (library, *(spool.root / "outputs").iterdir()):
        os.utime(path, (0, 0))
    spool.assay("gc")
    assert not list((spool.root / "outputs").iterdir())
    spool.assay("gc", "--keep-days", 0)
    assert library.exists()
    # The first edit keeps the old report, which it was compared with.
    for title in ("Without plotly.js", "Once more"):
        spool.save(sales.recipe(replaces=made.id, title=title))
    spool.stop()
    os.utime(library, (0, 0))
    spool.assay("gc", "--keep-days", 0)
    assert not library.exists()
    spool.assay("verify")


def test_a_page_that_imitates_a_shortened_one_is_left_alone(made, spool):
    (tag,) = re.findall(
        r"<script[^>]*src=[^>]*>", made.job_file(made.run, "trials/run/outputs/report.html").read_text()
    )
    script = INLINE + f'open(f"{{OUTPUT_DIR}}/report.html", "a").write({f"<!-- {tag} -->"!r})\n'
    reply = spool.ask(sales.recipe(sales.GROUPED_SQL, script))
    kept = spool.job_file(reply, "trials/original/outputs/report.html").read_text()
    assert kept == (spool.root / reply["outputs"][0]).read_text() and tag in kept
