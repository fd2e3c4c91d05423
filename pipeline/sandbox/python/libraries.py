"""Imports the libraries, so that a script finds them in the same state on a warm server and a cold one."""

import contextlib
import functools
import gc
import importlib
import os
import shutil
import sys
import threading
from typing import Any

import chance
import pictures

MODULES = ("pandas", "pyarrow.parquet", "plotly.express", "plotly.graph_objects", "plotly.io")
# What the libraries import on first use. Another version may lack some.
LAZY_MODULES = (
    "pyarrow.dataset",
    "pyarrow.pandas_compat",
    "pandas.core.arrays.arrow.extension_types",
    "pandas.core.reshape.reshape",
    "pandas.io.formats.html",
    "pandas.io.formats.string",
    "plotly.subplots",
    "glob",
    "html",
)
# What each Tier of protocol.h adds to the one before. A user's own interpreter may lack any of them.
TIERS = (
    (),
    (
        "matplotlib.pyplot",
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_svg",
        "pandas.plotting._matplotlib",
    ),
    ("scipy.stats", "seaborn"),
    ("statsmodels.api", "statsmodels.formula.api"),
)

loaded_tier = 0


def library(name: str) -> Any:
    return importlib.import_module(name)


@functools.cache
def load() -> None:
    chance.watch()
    for name in MODULES:
        library(name)
    library("plotly.io").show = lambda *_, **__: None
    # Each page would otherwise read plotly.js, or hash it. These are not public, and may go.
    html = library("plotly.io._html")
    for name in ("get_plotlyjs", "_generate_sri_hash"):
        if hasattr(html, name):
            setattr(html, name, functools.cache(getattr(html, name)))
    gc.freeze()


def keep_bundled_fonts() -> None:
    """At the weak level a server sees the host's fonts, which a jail cannot open."""
    if fonts := sys.modules.get("matplotlib.font_manager"):
        folder = library("matplotlib").get_data_path()
        fonts.fontManager.ttflist = [
            font for font in fonts.fontManager.ttflist if font.fname.startswith(folder)
        ]


def load_tier(tier: int, writable_folder: str) -> None:
    """It draws nothing: that would open font files, and a jail loses the server's descriptors."""
    global loaded_tier
    if tier <= loaded_tier:
        return
    # matplotlib cannot be imported without a folder for its list of fonts, which it then holds in memory.
    cache = os.environ["MPLCONFIGDIR"] = f"{writable_folder}/matplotlib-{tier}"
    for names in TIERS[: tier + 1]:
        for name in names:
            # A script that needs a missing or broken library meets the error in its own import.
            with contextlib.suppress(Exception):
                library(name)
    del os.environ["MPLCONFIGDIR"]
    shutil.rmtree(cache, ignore_errors=True)
    keep_bundled_fonts()
    pictures.watch()
    # Listing the fonts starts a timer, and a process that forks must have one thread.
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.join()
    gc.freeze()
    loaded_tier = tier


def sample_rows() -> Any:
    pd = library("pandas")
    return pd.DataFrame(
        {"k": ["a", "b"], "n": [1, 2], "t": pd.to_datetime(["2020-01-01", "2020-01-02"], utc=True)}
    )


def rehearse() -> None:
    """Does what most scripts do, and keeps nothing."""
    sums = sample_rows().groupby("k", as_index=False)["n"].sum().sort_values("n")
    library("plotly.express").bar(sums, x="k", y="n", color="k", title="t").to_html(include_plotlyjs="cdn")


def warm_up() -> None:
    """Fills the libraries' caches. It reads no Parquet, which would start threads that a fork loses."""
    load()
    for name in LAZY_MODULES:
        try:
            library(name)
        except ImportError:
            continue
    rehearse()
    px, go, rows = library("plotly.express"), library("plotly.graph_objects"), sample_rows()
    figures = [
        px.line(rows, x="t", y="n", facet_col="k", template="plotly_white"),
        px.imshow(rows.pivot_table(index="k", columns="t", values="n")),
        px.pie(rows, names="k", values="n"),
        go.Figure([go.Table(header={"values": ["k"]}, cells={"values": [["a"]]}), go.Indicator(value=1)]),
    ]
    for figure in figures:
        figure.to_html(include_plotlyjs="cdn")
