"""`assay serve` over plain HTTP: its guards, its errors, and what its pages list."""

import base64
import html
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support import sales
from support.pages import Pages
from support.spool import Spool, wait_for


@pytest.fixture(scope="module")
def saved(shared_spool):
    return shared_spool.ask(sales.recipe(description="Umsätze, 銷售額"))


@pytest.fixture(scope="module")
def analysis(saved):
    return saved["analysis"]["id"]


@pytest.fixture(scope="module")
def pages(shared_spool, saved):
    with Pages(shared_spool) as pages:
        yield pages


def linked_jobs(response):
    return re.findall(r'<a href="/jobs/([\d\w-]+)">', response.text)


def link(response, relation):
    found = re.search(f'rel="{relation}" href="([^"]*)"', response.text)
    return found and html.unescape(found[1])


def files_of(spool):
    return {path: path.lstat().st_mtime_ns for path in spool.root.rglob("*")}


def test_it_listens_on_loopback_alone(pages):
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{pages.port:04X}")]
    assert listening == [f"0100007F:{pages.port:04X}"]


def test_everything_of_the_spool_needs_the_token(pages, saved, analysis):
    job = saved["job"]
    for path in (
        "/",
        "/history",
        "/pulse",
        f"/analyses/{analysis}",
        f"/analyses/{analysis}/versions/1",
        f"/analyses/{analysis}/brief",
        f"/jobs/{job}",
        f"/jobs/{job}/files/request.json",
        f"/jobs/{job}/logs/original",
        f"/jobs/{job}/inputs/original/sales.parquet",
        f"/values?id={job}",
        "/schema",
        f"/reports/{job}/original/report.html",
        f"/reports/latest/{analysis}/report.html",
    ):
        assert pages.fetch(path).status == 200, path
        for refused in (pages.fetch(path, token=False), pages.fetch(path, Authorization="Bearer wrong")):
            assert refused.status == 401 and "Sales" not in refused.text, path
    assert pages.fetch(f"/analyses/{analysis}/run", {}, token=False).status == 401
    assert pages.fetch("/assets/assay.css", token=False).status == 200


def test_the_printed_address_gives_a_browser_a_password_and_no_cookie(pages):
    first = pages.fetch(f"/history?kind=run&token={pages.token}", token=False, Sec_Fetch_Dest="document")
    login = urlsplit(first.getheader("Location"))
    assert login.password == pages.token and not first.getheader("Set-Cookie")
    basic = "Basic " + base64.b64encode(f"assay:{pages.token}".encode()).decode()
    landed = pages.fetch(f"{login.path}?{login.query}", Authorization=basic)
    assert landed.getheader("Location") == pages.origin + "/history?kind=run"
    assert pages.fetch("/login?next=@other.test").getheader("Location") == pages.origin + "/"
    assert pages.fetch(f"/?token={pages.token}", token=False).status == 200
    assert pages.fetch(f"/?token={pages.token[:-1]}", token=False).status == 401
    for wrong in ("Basic ", "Basic !", basic[:-8]):
        assert pages.fetch("/", Authorization=wrong).status == 401


def test_host_and_origin_must_be_its_own(pages, shared_spool, analysis):
    assert pages.fetch("/", Host=f"localhost:{pages.port}").status == 200
    for host in (f"other.test:{pages.port}", f"localhost.other.test:{pages.port}", "127.0.0.1", ""):
        assert pages.fetch("/", Host=host).status == 403, host
    before = len(shared_spool.ledger())
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{pages.port + 1}"):
        assert pages.fetch(f"/analyses/{analysis}/run", {}, Origin=origin).status == 403, origin
    assert pages.fetch(f"/analyses/{analysis}/run").status == 405
    assert not list((shared_spool.root / "incoming" / "runs").iterdir())
    assert len(shared_spool.ledger()) == before


def test_read_only_shows_all_and_changes_nothing(shared_spool, saved, analysis):
    shared_spool.stop()
    before = files_of(shared_spool)
    with Pages(shared_spool, "--read-only") as pages:
        for path in ("/", "/history", f"/jobs/{saved['job']}", f"/analyses/{analysis}/versions/1"):
            assert "Sales by region" in pages.fetch(path).text
        page = pages.fetch(f"/analyses/{analysis}").text
        assert "<iframe" in page and "<button" not in page
        for action in ("run", "optimize", "revert"):
            assert pages.fetch(f"/analyses/{analysis}/{action}", {}).status == 403
        assert pages.fetch(f"/analyses/{analysis}/brief").status == 403
        assert pages.fetch("/schema").status == pages.fetch("/query", {"sql": "SELECT 1"}).status == 403
        assert "north" in pages.fetch(f"/values?id={analysis}").text
    assert files_of(shared_spool) == before


def test_no_address_leads_out_of_its_folder(pages, saved, analysis):
    for path in (
        "/assets/../site.c",
        "/assets/..%2fsite.c",
        f"/jobs/{saved['job']}/files/..%2f..%2f..%2fassay.conf",
        f"/jobs/{saved['job']}/files/trials",
        f"/reports/{saved['job']}/../job.json",
        f"/reports/latest/{analysis}/..",
        "/reports/latest/../assay.conf",
        "/jobs/%2e%2e/files/assay.conf",
        "/requests/..%2f..%2fassay.conf",
    ):
        assert pages.fetch(path).status == 404, path


def test_bad_input_names_its_cause(pages, analysis):
    for path, form, status, words in (
        ("/analyses/0123456789ab", None, 404, "0123456789ab"),
        ("/analyses/%ff%1b", None, 404, "\\x1b"),
        (f"/analyses/{analysis}/versions/9", None, 404, "version 9"),
        (f"/analyses/{analysis}/versions/one", None, 404, "one"),
        (f"/analyses/{analysis}/versions/1?against=x", None, 400, "against"),
        (f"/analyses/{analysis}/brief?finding=slow_query", None, 404, "no open finding"),
        ("/jobs/nothing", None, 404, "no job"),
        ("/history?status=lost", None, 400, "rejected"),
        ("/history?since=yesterday", None, 400, "neither a date"),
        ("/?page=0", None, 400, "whole number"),
        (f"/analyses/{analysis}/optimize", {}, 400, "no agent"),
        (f"/analyses/{analysis}/run", {"table:sales": "%ff"}, 400, "UTF-8"),
        (f"/analyses/{analysis}/run", {"table:sales": "x" * 100_000}, 400, "too large"),
        (f"/analyses/{analysis}/run", b'{"json": true}', 400, "form"),
    ):
        response = pages.fetch(path, form)
        assert (response.status, words in response.text) == (status, True), path


def test_search_finds_words_in_any_case_and_order(pages, analysis):
    for words, found in (
        ("REGION+sales", True),
        ("UMS%C3%84TZE", True),
        ("%E9%8A%B7%E5%94%AE", True),
        (analysis[:6], True),
        ("sales+flights", False),
        ("%ff", False),
    ):
        assert (f"/analyses/{analysis}" in pages.fetch(f"/?q={words}").text) == found, words


def test_history_is_filtered_and_paged(pages, shared_spool, saved, analysis):
    dropped = [shared_spool.drop({"title": "No inputs"}) for _ in range(52)]
    rejected = {shared_spool.reply(path)["job"] for path in dropped}
    first = pages.fetch("/history?status=rejected&stage=lint")
    second = pages.fetch(link(first, "next"))
    assert len(linked_jobs(first)) == 50 and not link(second, "next")
    assert sorted(linked_jobs(first) + linked_jobs(second)) == sorted(rejected)
    assert linked_jobs(pages.fetch(f"/history?analysis={analysis}&kind=recipe")) == [saved["job"]]
    assert linked_jobs(pages.fetch("/history?until=2001-01-01")) == []


def test_an_analysis_lists_its_jobs_and_shows_the_output_asked_for(pages, shared_spool):
    script = sales.BAR_SCRIPT + 'df.head().to_html(f"{OUTPUT_DIR}/rows.html")\n'
    saved = shared_spool.ask(
        sales.recipe(script=script, outputs=[{"filename": "report.html"}, {"filename": "rows.html"}])
    )
    analysis = saved["analysis"]["id"]
    ran = shared_spool.ask({"analysis": analysis})
    for query, shown in (
        ("", "report.html"),
        ("?output=rows.html", "rows.html"),
        ("?output=gone", "report.html"),
    ):
        page = pages.fetch(f"/analyses/{analysis}{query}")
        assert re.findall('<iframe src="([^?"]*)', page.text) == [f"/reports/latest/{analysis}/{shown}"]
    assert linked_jobs(page) == [ran["job"], saved["job"]]


def test_run_works_with_no_watcher(pages, shared_spool, analysis):
    shared_spool.stop()
    waiting = pages.fetch(f"/analyses/{analysis}/run", {"table:sales": "sales_west"}).getheader("Location")
    job = wait_for(lambda: pages.fetch(waiting).getheader("Location"), "the run to be taken")
    wait_for(lambda: 'role="status">ran<' in pages.fetch(job).text, "the run to end")
    assert shared_spool.ledger()[-1]["tables"] == {"sales": "sales_west"}


def test_a_database_that_is_down_spoils_only_the_picker(db, tmp_path):
    with Spool(tmp_path / "spool", db.conninfo) as spool, Pages(spool) as pages:
        assert "There is no analysis here" in pages.fetch("/").text
        analysis = spool.save(sales.recipe())
        spool.configure("database", conninfo=f"host={tmp_path}")
        page = pages.fetch(f"/analyses/{analysis}")
        assert (
            page.status == 200 and "The tables cannot be listed now" in page.text and "<iframe" in page.text
        )


def test_after_gc_a_job_says_so_and_no_link_is_dead(pages, shared_spool, analysis):
    older, _ = (shared_spool.ask({"analysis": analysis}) for _ in range(2))
    collection = shared_spool.json("gc", "--keep-days", 0)
    for job, words in ((older["job"], "files are gone"), (collection["job"], "freed")):
        page = pages.fetch(f"/jobs/{job}").text
        assert words in page and "<iframe" not in page
        for path in re.findall('href="(/[^"]*)"', page):
            assert pages.fetch(path).status == 200, path
    assert pages.fetch(f"/reports/{older['job']}/run/report.html").status == 404


def test_a_report_says_when_there_is_no_runtime_to_draw_it(shared_spool, analysis, tmp_path):
    with Pages(shared_spool, ASSAY_PYTHON=str(tmp_path / "python")) as pages:
        assert "assay setup" in pages.fetch(f"/reports/latest/{analysis}/report.html").text


def test_a_token_can_be_chosen_and_a_busy_port_is_named(pages, shared_spool):
    with Pages(shared_spool, ASSAY_TOKEN="sixteen-letters-or-more") as chosen:
        assert chosen.token == "sixteen-letters-or-more" and chosen.fetch("/").status == 200
    assert "ASSAY_TOKEN" in shared_spool.assay("serve", status=2, env={"ASSAY_TOKEN": "short"}).stderr
    assert f":{pages.port}" in shared_spool.assay("serve", "--port", pages.port, status=75).stderr
    assert "--port" in shared_spool.assay("serve", "--port", 70000, status=2).stderr
