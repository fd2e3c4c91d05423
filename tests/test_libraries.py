"""matplotlib, seaborn, scipy and statsmodels in the sandbox, and what a trial's seed does."""

import json
import shutil
import subprocess
import sys

import pytest
from support.hosts import WITHOUT_NAMESPACES, SpoolOn
from support.sales import BAR_SCRIPT, recipe
from support.scripts import ask, log_of, printed_by, read_job, report_of
from support.spool import BUILD, SOURCE, codes, said

PICTURES = """import base64, io, pandas as pd, matplotlib.pyplot as plt
df = pd.read_parquet(f"{DATA_DIR}/sales.parquet")
df.groupby("region")["amount"].sum().plot.bar(title="Sales, $x^2$", figsize=(3, 2))
png, svg = io.BytesIO(), io.StringIO()
plt.savefig(png, format="png")
plt.savefig(svg, format="svg")
plt.show()
image = f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
open(f"{OUTPUT_DIR}/report.html", "w").write(image + svg.getvalue())
"""
STATISTICS = """import sys
print("statsmodels.api" in sys.modules)
import matplotlib.pyplot as plt, seaborn as sns, scipy.linalg, statsmodels.formula.api as smf
sns.barplot(df, x="region", y="amount", n_boot=20)
plt.savefig("bars.png")
print(scipy.linalg.det([[2, 1], [1, 2]]), smf.ols("amount ~ region", df).fit().df_model)
"""


@pytest.fixture(scope="module")
def pictures(shared_spool):
    reply = ask(shared_spool, PICTURES)
    assert reply["status"] == "saved", said(reply)
    return reply


def test_pictures_are_the_same_on_every_run_and_draw_in_silence(shared_spool, pictures):
    again = shared_spool.ask({"analysis": pictures["analysis"]["id"]})
    assert report_of(shared_spool, again) == report_of(shared_spool, pictures)
    assert log_of(shared_spool, pictures) == ""
    versions = read_job(shared_spool, pictures, "manifest.json")["runtime"]
    assert all(versions[name][0].isdigit() for name in ("matplotlib", "seaborn", "scipy", "statsmodels"))


def test_pictures_are_the_same_on_a_cold_server(shared_spool, pictures, spool):
    job = spool.root / "work" / pictures["job"]
    shutil.copytree(
        shared_spool.root / pictures["dir"], job, ignore=shutil.ignore_patterns("SHA256SUMS", "outputs")
    )
    plan = read_job(shared_spool, pictures, "plan.json")
    (job / "plan.json").write_text(json.dumps(plan | {"trials": plan["trials"][:1]}))
    subprocess.run([BUILD / "assay-testrun", job], check=True)
    assert (job / "trials/original/outputs/report.html").read_bytes() == report_of(shared_spool, pictures)


def test_pictures_are_the_same_without_namespaces(shared_spool, pictures, db, tmp_path):
    with SpoolOn(WITHOUT_NAMESPACES, tmp_path / "spool", db.conninfo) as spool:
        spool.configure("sandbox", allow_weak_isolation="true")
        assert report_of(spool, ask(spool, PICTURES)) == report_of(shared_spool, pictures)


def test_pictures_are_the_same_when_the_import_was_not_foreseen(shared_spool, pictures):
    script = PICTURES.replace(
        ", matplotlib.pyplot as plt", '\nplt = __import__("matplot" "lib.pyplot").pyplot'
    )
    reply = ask(shared_spool, script.replace(".plot.bar", ".plot .bar"))
    assert report_of(shared_spool, reply) == report_of(shared_spool, pictures)


def test_statistics_work_in_the_least_memory_and_are_imported_ahead(shared_spool):
    shared_spool.configure("sandbox", memory_mb="1024")
    assert printed_by(shared_spool, STATISTICS).split() == ["True", "3.0", "4.0"]
    shared_spool.configure("sandbox", memory_mb="4096")


def test_a_plotly_script_carries_none_of_the_other_libraries(shared_spool, pictures):
    lines = 'import sys\nprint([name for name in sys.modules if name.startswith(("matplot", "scip"))])\n'
    assert printed_by(shared_spool, lines) == "[]\n"


def test_a_missing_import_is_told_what_there_is(shared_spool):
    reply = shared_spool.ask(recipe(script="import no_such_library\n" + BAR_SCRIPT))
    assert codes(reply) == ["script_failed"]
    assert "plotly, numpy, jinja2, matplotlib, seaborn, scipy, statsmodels, and the standard" in said(reply)


DRAWS = [
    "random.seed(42); print(random.random())",
    "print(random.Random(42).randrange(10**9))",
    "np.random.seed(42); print(np.random.rand())",
    "print(np.random.default_rng(42).random())",
    "print(np.random.RandomState(42).rand())",
    "print(np.random.Generator(np.random.Philox(42)).normal())",
    "print(*pd.Series(range(999)).sample(4, random_state=42))",
]
NO_DRAW = (
    "np.random.seed(1); np.random.default_rng(); tempfile.mktemp(); uuid.uuid4(); px.bar(y=[1]).to_html()"
)
# Runs each line by itself: first as plain Python does, then as the sandbox does under seeds 0 and 1.
TRIALS = f"""import random, sys, tempfile, uuid, numpy as np, pandas as pd, plotly.express as px
sys.path.append({str(SOURCE / "pipeline/sandbox/python")!r})
import chance
for line in {DRAWS!r}:
    exec(line)
chance.watch()
for seed in 0, 1:
    for line in {[*DRAWS, NO_DRAW]!r}:
        chance.seed(seed)
        exec(compile("\\n" + line, "script.py", "exec"))
        print(chance.first_line, file=sys.stderr)
"""


def test_a_scripts_own_seed_holds_under_seed_0_only_and_its_first_draw_is_noted():
    done = subprocess.run([sys.executable, "-c", TRIALS], capture_output=True, text=True, check=True)
    lines, count = done.stdout.splitlines(), len(DRAWS)
    plain, first, second = lines[:count], lines[count:-count], lines[-count:]
    assert first == plain and not set(first) & set(second)
    assert done.stderr.split() == (["2"] * count + ["None"]) * 2
