"""The pages of `assay serve` in headless Chromium."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from support import sales
from support.agent import RIGHT, WRONG, Agent
from support.batches import locked
from support.pages import Pages, new_browser, prefer_scheme
from support.spool import STAGES, wait_for

MARKUP = "</title></pre><img src=x id=injected>&amp;'\""

# Drawing a chart takes a browser far longer than a table does, so most analyses here have only a table.
TABLE = 'df.groupby("region")[["amount"]].sum().to_html()'


def table_script(after="", filename="report.html"):
    return sales.PRELUDE + f"open(OUTPUT_DIR + {'/' + filename!r}, 'w').write({TABLE} + {after!r})\n"


def table_recipe(sql=sales.RAW_SQL, **keys):
    return sales.recipe(sql, **{"script": table_script(), **keys})


class Tab:
    def __init__(self, browser, pages):
        self.browser, self.pages = browser, pages

    def open(self, path):
        self.browser.get(self.pages.origin + path)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Read in one step, since a live part may be replaced at any moment."""
        script = (
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText ?? e.textContent)"
        )
        return self.browser.execute_script(script, selector)

    def shows(self, words, selector="main"):
        return wait_for(
            lambda: any(words in text for text in self.texts(selector)), f"{words!r} in {selector}"
        )

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, text):
        for _ in range(30):
            self.press(Keys.TAB)
            if self.browser.switch_to.active_element.text == text:
                return
        pytest.fail(f"the Tab key never reaches {text!r}")

    @contextmanager
    def frame(self, number=0):
        wait_for(lambda: len(self.texts("iframe")) > number, "a report")
        self.browser.switch_to.frame(self.browser.find_elements(By.TAG_NAME, "iframe")[number])
        try:
            yield
        finally:
            self.browser.switch_to.default_content()


@pytest.fixture(scope="module")
def tab(shared_spool):
    with Pages(shared_spool) as pages, new_browser() as browser:
        browser.get(pages.address)
        yield Tab(browser, pages)


def test_the_token_leaves_the_address_bar(tab):
    tab.browser.get(tab.pages.address)
    assert tab.browser.current_url == tab.pages.origin + "/"
    assert tab.browser.execute_script("return document.cookie") == ""


def test_another_port_of_the_host_is_sent_no_secret(tab):
    heard = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        Thread(target=server.serve_forever).start()
        tab.browser.get(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    assert heard and not any("Cookie" in headers or "Authorization" in headers for headers in heard)
    tab.open("/history")
    tab.shows("History", "h1")


def test_a_restarted_server_replaces_the_password(tab, shared_spool):
    port = 0
    for _ in range(2):
        with Pages(shared_spool, "--port", port) as pages:
            tab.browser.get(pages.address)
            tab.shows("Analyses", "h1")
            assert tab.browser.current_url == pages.origin + "/"
            port = pages.port


def test_a_library_that_cannot_be_loaded_is_explained(tab, shared_spool):
    script = table_script('<script src="https://cdn.example.test/chart.js"></script>')
    tab.open(f"/analyses/{shared_spool.save(table_recipe(script=script))}")
    with tab.frame():
        tab.shows("cdn.example.test/chart.js, and reports may not reach the network", "#assay-notice")


def test_tables_a_query_values_and_revert(tab, shared_spool):
    tab.open("/schema")
    tab.shows("sales_west", "#result-tables td")
    tab.find("[name=table]").send_keys("sales", Keys.ENTER)
    tab.shows("sold_at", "#result-columns td")
    tab.open("/query")
    tab.find("textarea").send_keys("SELECT count(*), '<img id=injected>' FROM sales")
    tab.find("#form button").click()
    tab.shows("2000\t<img id=injected>", "#result-rows tr")
    tab.shows("Seq Scan", "#result-plan")

    analysis = shared_spool.save(table_recipe(title="Before"))
    shared_spool.ask(table_recipe(title="After", replaces=analysis))
    tab.open(f"/analyses/{analysis}")
    tab.find("#values").click()
    tab.shows("north", "#result-values td")
    tab.open(f"/analyses/{analysis}/versions/1")
    tab.find("#revert").click()
    tab.shows("saved", "#status")
    assert shared_spool.json("show", analysis, 3)["title"] == "Before"


def test_a_chart_that_points_to_the_cdn_is_drawn(tab, shared_spool):
    reply = shared_spool.ask(sales.recipe())
    assert 'src="https://' in (shared_spool.root / reply["outputs"][0]).read_text()
    tab.browser.get_log("browser")
    tab.open(f"/analyses/{reply['analysis']['id']}")
    with tab.frame():
        tab.shows("north", ".xtick")
        assert len(tab.texts(".barlayer .point")) == 5
    assert [entry for entry in tab.browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_search_and_run_by_keyboard_alone(tab, shared_spool):
    shared_spool.save(table_recipe(title="Other"))
    shared_spool.save(table_recipe(title="Keyboard totals", description="For typists"))
    tab.open("/")
    tab.press("/", "typists", Keys.ENTER)
    tab.shows("1 found")
    (row,) = tab.texts("tbody tr")
    assert all(
        words in row for words in ("Keyboard totals", "For typists", "v1", "UTC", "saved", "report.html")
    )
    tab.tab_to("Keyboard totals")
    tab.press(Keys.ENTER)
    tab.shows("Recent jobs")
    tab.tab_to("Run")
    assert tab.browser.switch_to.active_element.value_of_css_property("outline-style") == "solid"
    tab.press(Keys.ENTER)
    tab.shows("ran", "#status")
    assert [text.split()[0] for text in tab.texts(".stages .passed")] == STAGES
    with tab.frame():
        tab.shows("north", "table")


def test_the_picker_runs_on_another_table_and_says_why_not_others(tab, shared_spool, db):
    db.execute(
        'CREATE TABLE "West & 西 %41" AS TABLE sales_west; CREATE TABLE regions AS SELECT region FROM sales'
    )
    tab.open(f"/analyses/{shared_spool.save(table_recipe())}")
    tab.find("#picker summary").click()
    assert any("regions" in text and "amount" in text for text in tab.texts("#picker li"))
    picker = Select(tab.find("#picker select"))
    assert picker.first_selected_option.text.startswith("sales (")
    assert not any("regions" in option.text for option in picker.options)
    next(option for option in picker.options if "西" in option.text).click()
    tab.find("#picker button").click()
    tab.shows("ran", "#status")
    assert "West & 西 %41" in shared_spool.ledger()[-1]["tables"]["sales"]
    tab.shows("3,000", "#trials")


def test_a_running_job_updates_by_itself(tab, shared_spool, db):
    db.execute("CREATE TABLE sales_locked AS TABLE sales")
    analysis = shared_spool.save(table_recipe("SELECT region, amount FROM sales_locked"))
    tab.open(f"/analyses/{analysis}")
    with locked(db, "sales_locked"):
        shared_spool.drop({"analysis": analysis})
        tab.shows("In progress")
        tab.open(tab.browser.execute_script("return document.querySelector('#running a').pathname"))
        tab.shows("fit", ".stages .busy")
        tab.browser.execute_script("window.notReloaded = true")
    tab.shows("ran", "#status")
    assert tab.browser.execute_script("return window.notReloaded")


def test_a_job_is_cancelled_from_its_page(tab, shared_spool, db):
    db.execute("CREATE TABLE sales_stuck AS TABLE sales")
    analysis = shared_spool.save(table_recipe("SELECT region, amount FROM sales_stuck"))
    with locked(db, "sales_stuck"):
        reply = shared_spool.drop({"analysis": analysis})
        [job] = wait_for(lambda: [job["job"] for job in shared_spool.json("jobs") if "job" in job])
        tab.open("/jobs")
        tab.shows(job, "#result-jobs td")
        tab.open(f"/jobs/{job}")
        tab.browser.execute_script("document.querySelector('#summary button').click()")
        tab.shows("cancelled", "#result-reasons")
        assert shared_spool.reply(reply)["reasons"][0]["code"] == "cancelled"


def test_a_failed_run_is_not_passed_off_as_fresh(tab, shared_spool, db):
    db.execute("CREATE TABLE sales_changing AS TABLE sales")
    analysis = shared_spool.save(table_recipe("SELECT region, amount FROM sales_changing"))
    tab.open(f"/analyses/{analysis}")
    db.execute("ALTER TABLE sales_changing DROP amount")
    assert shared_spool.ask({"analysis": analysis})["status"] == "rejected"
    tab.shows("not fresh", "#stale")
    tab.find("#stale a").click()
    tab.shows("amount", ".remark")
    tab.shows("fit", ".stages .failed")
    tab.shows("The last good run")
    tab.open(f"/reports/latest/{analysis}/report.html")
    tab.shows("not fresh", "body")


def test_optimize_from_the_finding_to_the_new_version(tab, shared_spool, tmp_path):
    analysis = shared_spool.save(table_recipe())
    shared_spool.ask({"analysis": analysis, "tables": {"sales": "sales_all"}})
    tab.open(f"/analyses/{analysis}")
    tab.find("#findings button").click()
    tab.shows("The candidate to fill in", "#brief")

    agent = Agent(tmp_path, *(answer | {"script": table_script()} for answer in (WRONG, RIGHT)))
    shared_spool.configure("agent", command=agent.command)
    tab.open(f"/analyses/{analysis}")
    tab.find("#findings button").click()
    tab.shows("passed every check", "#optimization")
    tab.shows("120,000 → 5 rows", "#versions")
    tab.shows("sales_all", "#picker option:checked")
    assert tab.texts("#findings .notice") == []

    tab.open(f"/analyses/{analysis}/versions/2")
    assert "-" + sales.RAW_SQL in tab.texts("#diff del") and "+" + sales.GROUPED_SQL in tab.texts("#diff ins")
    tab.shows("Sums in SQL.")


def test_a_rejected_candidate_shows_the_values_and_both_reports(tab, shared_spool, db):
    analysis = shared_spool.save(table_recipe())
    reply = shared_spool.ask(sales.candidate(analysis, WRONG["inputs"][0]["sql"], table_script()))
    ((total, most),) = db.execute("SELECT sum(amount), max(amount) FROM sales WHERE region = 'north'")
    tab.open(f"/jobs/{reply['job']}")
    row = next(text for text in tab.texts(".differences tr") if "north" in text)
    assert row.split()[-2:] == [f"{int(total):,}", f"{int(most):,}"]
    left, right = (frame.rect for frame in tab.browser.find_elements(By.CSS_SELECTOR, ".pair iframe"))
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    for number, value in enumerate((total, most)):
        with tab.frame(number):
            tab.shows(f"north\t{value}", "tr")


def test_a_dry_run_of_an_edit_shows_both_reports(tab, shared_spool, db):
    analysis = shared_spool.save(table_recipe())
    reply = shared_spool.ask(table_recipe(WRONG["inputs"][0]["sql"], replaces=analysis, dry_run=True))
    ((total, most),) = db.execute("SELECT sum(amount), max(amount) FROM sales WHERE region = 'north'")
    tab.open(f"/jobs/{reply['job']}")
    tab.shows("different on sales", "#difference")
    tab.shows("Version 1", ".pair h2")
    for number, value in enumerate((total, most)):
        with tab.frame(number):
            tab.shows(f"north\t{value}", "tr")
    assert shared_spool.json("show", analysis)["version"] == 1


def test_a_rewrite_shows_where_it_was_checked_and_what_it_bought(tab, shared_spool):
    reply = shared_spool.ask(sales.candidate(shared_spool.save(table_recipe()), script=table_script()))
    tab.open(f"/jobs/{reply['job']}")
    tab.shows("the whole target", "#checked-on")
    tab.shows("Before\t120,000", "#measured tr")
    tab.shows("After\t5", "#measured tr")


PICTURES = """import base64, io
import matplotlib.pyplot as plt
totals = df.groupby("region")["amount"].sum()
plt.bar(totals.index, totals)
png, svg = io.BytesIO(), io.StringIO()
plt.savefig(png, format="png")
plt.savefig(svg, format="svg")
image = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
drawing = "<svg" + svg.getvalue().partition("<svg")[2]
open(OUTPUT_DIR + "/report.html", "w").write(totals.to_frame().to_html() + image + drawing)
"""


def test_both_reports_show_their_pictures(tab, shared_spool):
    script = sales.PRELUDE + PICTURES
    analysis = shared_spool.save(sales.recipe(script=script))
    reply = shared_spool.ask(sales.candidate(analysis, WRONG["inputs"][0]["sql"], script))
    tab.open(f"/jobs/{reply['job']}")
    drawn = "return document.images[0]?.naturalWidth && document.querySelector('svg')?.getBBox().width"
    for number in range(2):
        with tab.frame(number):
            assert wait_for(lambda: tab.browser.execute_script(drawn), "the pictures") > 100


def test_users_text_stays_text(tab, shared_spool):
    filename = "a's &amp; #1?%41 報告.html"
    recipe = table_recipe(
        f"{sales.RAW_SQL} -- {MARKUP}",
        script=table_script(filename=filename) + f"# {MARKUP}\n",
        outputs=[{"filename": filename}],
        **dict.fromkeys(("title", "description", "question"), MARKUP),
    )
    analysis = shared_spool.save(recipe | {"title": "First"})
    saved = shared_spool.ask(recipe | {"replaces": analysis})
    rejected = shared_spool.ask(recipe | {"title": "Rejected", MARKUP: 1})
    page = f"/analyses/{analysis}"
    jobs = [f"/jobs/{reply['job']}" for reply in (saved, rejected)]
    for path in ("/", "/history", f"{page}/versions/2", f"{page}/brief", *jobs, page):
        tab.open(path)
        assert MARKUP in tab.texts("main")[0] and tab.texts("#injected") == [], path
    with tab.frame():
        tab.shows("north", "table")


REACHING = """<p id="result"></p><script>
const attempt = async (name, action) => { try { await action(); return name; } catch { return ""; } };
Promise.all([
  attempt("fetch", () => fetch("/history", {mode: "no-cors", credentials: "include"})),
  attempt("cookie", () => document.cookie),
  attempt("parent", () => parent.document.title),
  attempt("top", () => { top.location = "/history"; }),
  attempt("popup", () => open("/history").focus()),
  attempt("image", () => Object.assign(new Image(), {src: "/assets/icon.svg"}).decode()),
]).then((reached) => { result.textContent = `origin ${origin}, reached [${reached.join("")}]`; });
</script>"""


@pytest.mark.parametrize("route", ["/analyses/{}", "/reports/latest/{}/report.html"])
def test_a_report_cannot_reach_the_routes(tab, shared_spool, route):
    path = route.format(shared_spool.save(table_recipe(script=table_script(REACHING))))
    tab.open(path)
    with tab.frame():
        tab.shows("origin", "#result")
        assert tab.texts("#result") == ["origin null, reached []"]
    tab.browser.execute_script(
        "addEventListener('securitypolicyviolation', (e) => window.refused = e.blockedURI)"
    )
    with tab.frame():
        tab.browser.execute_script("location = '/history'")
    assert "127.0.0.1" in wait_for(lambda: tab.browser.execute_script("return window.refused"), "a refusal")
    assert tab.browser.current_url == tab.pages.origin + path


def test_light_dark_and_narrow(tab, shared_spool):
    tab.open(f"/analyses/{shared_spool.save(table_recipe())}")
    brightness = "return getComputedStyle(document.body)[arguments[0]].match(/\\d+/).map(Number)[0]"
    for scheme, sign in (("dark", -1), ("light", 1)):
        prefer_scheme(tab.browser, scheme)
        page, ink = (tab.browser.execute_script(brightness, part) for part in ("backgroundColor", "color"))
        assert sign * (page - ink) > 150
    tab.browser.set_window_size(500, 900)
    assert tab.browser.execute_script(
        "const e = document.documentElement; return e.scrollWidth <= e.clientWidth"
    )
