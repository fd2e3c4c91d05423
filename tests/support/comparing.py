"""`assay compare`, and small pages to give it."""

import base64
import json
import subprocess
import tempfile
import uuid
from pathlib import Path

import numpy as np

from support.spool import ASSAY, codes


def compare(current, candidate, *flags):
    """The reasons why two pages are not the same: none if they are."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("a.html", "b.html")]
        for path, text in zip(paths, (current, candidate), strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = subprocess.run([ASSAY, "compare", *paths, "--json", *flags], capture_output=True, timeout=300)
    assert done.returncode in (0, 1) and not done.stderr, done.stderr
    answer = json.loads(done.stdout)
    assert done.returncode == bool(codes(answer))
    return answer["reasons"]


def typed(values, dtype="f8"):
    """As Plotly 6 and later write an array of numbers."""
    array = np.array(values, dtype="<" + dtype)
    shape = {"shape": ", ".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode(), **shape}


def figure(*traces, **layout):
    return {"data": list(traces), "layout": layout}


def page(chart, **dumping):
    """As Plotly writes a figure, under a new random id."""
    name, data, layout = uuid.uuid4(), *(json.dumps(chart[key], **dumping) for key in ("data", "layout"))
    return (
        f'<html><meta charset="utf-8"><body><div id="{name}"></div><script>'
        f'if (document.getElementById("{name}")) {{ Plotly.newPlot("{name}", {data}, {layout}) }};'
        "</script></body></html>"
    )
