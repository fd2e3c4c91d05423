"""The demo, the installed package, and the manuals' agreement with the programs."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from support.processes import descendants, is_running
from support.spool import ASSAY, BUILD, SOURCE, STAGES


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def commands():
    return re.findall(r"^  ([a-z-]+) ", output(ASSAY, "--help"), re.MULTILINE)


def check_story(story):
    for expected in (
        "data_movement",
        "too_many_rows",
        "value_differs",
        "120 after",
        "assumption_broken",
        "videos_ca",
        "shop_globex",
        "6 of 6 ran",
    ):
        assert expected in story
    places = re.findall(r"/\S+/(?:report\.html|reasons\.txt)$", story.partition("\nDone.")[2], re.MULTILINE)
    assert len(places) == 3 and all(Path(place).stat().st_size for place in places)


@pytest.fixture(scope="module")
def environment():
    return dict(os.environ, MAKEFLAGS="", ASSAY_PYTHON=output(ASSAY, "setup", "--print-python").strip())


def reuse_objects(tree):
    """Spares a second compilation. Only install.o depends on the prefix."""
    for built in BUILD.glob("[ps]*/**/*.o"):
        place = tree / built.relative_to(BUILD)
        if built.name != "install.o" and place.parent.exists():
            shutil.copyfile(built, place)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory, environment, thorough):
    """Assay, installed from the files of its tarball, which are then removed."""
    prefix, tree = tmp_path_factory.mktemp("prefix"), tmp_path_factory.mktemp("tarball") / "assay-source"
    output("make", "-C", BUILD, "distdir", f"distdir={tree}", env=environment)
    sources = (path for part in ("pipeline", "stages") for path in (SOURCE / part).rglob("*.*"))
    compiled = (path.relative_to(SOURCE) for path in sources if path.suffix in (".c", ".h", ".def"))
    assert [path for path in compiled if not (tree / path).exists()] == []
    options = ["CFLAGS=-O0"] if thorough else shlex.split(output(BUILD / "config.status", "--config"))
    options += [f"--prefix={prefix}", "--disable-dependency-tracking"]
    output("./configure", *options, cwd=tree, env=environment)
    if not thorough:
        # An object is older than the marker of its folder unless that is made first.
        stamps = set(re.findall(r"^(\S+)/\$\(am__dirstamp\):", (tree / "Makefile").read_text(), re.MULTILINE))
        markers = [f"{folder}/.dirstamp".replace("$(DEPDIR)", ".deps") for folder in stamps]
        output("make", *markers, cwd=tree, env=environment)
        reuse_objects(tree)
    output("make", "-j2", "install", cwd=tree, env=environment)
    shutil.rmtree(tree)
    return prefix


def test_the_manuals_and_the_completion_are_installed(prefix):
    for page in ("assay", "assay-spool", "assay-stages"):
        assert "SEE ALSO" in output("man", "-M", prefix / "share/man", page)
    assert (prefix / "share/bash-completion/completions/assay").exists()


@pytest.fixture
def large_rows(prefix, thorough):
    """The size of the demo's large table. A twentieth of it tells the same story much sooner."""
    rows = 4_200_000 if thorough else 210_000
    data = prefix / "share/assay/recipes/data.sql"
    data.write_text(data.read_text().replace("4200000", str(rows)))
    return rows


def test_the_installed_demo_stays_up_until_interrupted_and_leaves_no_process(
    prefix, environment, large_rows, tmp_path
):
    assay, options = prefix / "bin/assay", {"cwd": tmp_path, "env": environment}
    output(assay, "setup", **options)
    # What an earlier demo left, which the next one replaces.
    (tmp_path / "demo-spool/work").mkdir(parents=True)
    (tmp_path / "demo-spool/.made-by-the-demo").touch()
    # A background job starts with Ctrl-C ignored, and a shell script cannot undo that.
    command = ["env", "--default-signal=INT", assay, "demo", "--keep"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as demo:
        try:
            story = ""
            while "the tables:" not in story and (line := demo.stdout.readline()):
                story += line
            check_story(story)
            assert f"rows: {large_rows:,} before, 120 after" in story
            assert "on all 4.2M rows" in story or large_rows < 4_200_000
            address = re.search(r"http://127\.0\.0\.1:\d+/", story)[0]
            with pytest.raises(urllib.error.HTTPError):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address)
            recipe = SOURCE / "recipes/events-by-hour"
            assert output(assay, "--spool", "demo-spool", "submit", recipe, **options).startswith("SAVED:")
            family = descendants(demo.pid)
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0 and not any(map(is_running, family))


def test_the_demo_never_removes_a_spool_that_it_did_not_make(spool):
    assert "in use" in spool.assay("demo", status=2).stderr
    assert (spool.root / "assay.conf").exists()


def test_the_units_start_a_command_whose_path_has_a_space(tmp_path):
    units = [f"dist/assay{name}.service" for name in ("", "-nightly", "-gc")]
    (tmp_path / "Makefile").write_text(f"VPATH = {SOURCE}\ninclude {SOURCE}/dist/local.mk\n")
    output("make", f"srcdir={SOURCE}", "MKDIR_P=mkdir -p", "bindir=/opt/my tools", *units, cwd=tmp_path)
    for unit in units:
        [command] = re.findall(r"^ExecStart=(.*)", (tmp_path / unit).read_text(), re.MULTILINE)
        assert shlex.split(command)[0] == "/opt/my tools/assay"


def test_each_command_and_stage_has_help_and_is_in_the_manual(commands):
    manual = (SOURCE / "docs/man/assay.1").read_text()
    assert {"setup", "watch", "verify", "mcp"} <= set(commands)
    for command in commands:
        assert f"assay {command}" in output(ASSAY, command, "--help").replace("[--spool DIR] ", "")
        assert re.search(rf'^\.B\w? "?{command}\b', manual, re.MULTILINE), command
        assert subprocess.run([ASSAY, command, "--no-such-option"], capture_output=True).returncode == 2
    for stage in STAGES:
        assert "JOB_DIR" in output(BUILD / f"assay-{stage}", "--help")


def test_completion_offers_commands_and_options():
    def complete(*words):
        script = (
            'source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))\n'
            '_assay "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"'
        )
        return output(
            "bash", "-c", script, "-", SOURCE / "pipeline/front/cli/completion/assay", ASSAY, *words
        ).split()

    assert complete("--spool", "x", "re") == ["revert", "reports", "readers", "restore", "replay"]
    assert complete("submit", "--d") == ["--dry-run"]


def test_the_docs_name_every_setting(spool):
    manual = (SOURCE / "docs/settings.md").read_text()
    for section, body in re.findall(
        r"^\[(\w+)\]\n(.*?)(?=^\[|\Z)", (spool.root / "assay.conf").read_text(), re.M | re.S
    ):
        for key, default in re.findall(r"^#(\w+) = (.*)", body, re.MULTILINE):
            assert f"| `{section}.{key}` | {default}".strip() in manual
