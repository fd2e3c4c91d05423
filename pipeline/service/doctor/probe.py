"""What `assay doctor` runs in the sandbox: a little of all that scripts need."""

import os

import pandas as pd
import plotly.express as px  # type: ignore[import-untyped]

path = os.path.join(os.environ["OUTPUT_DIR"], "probe")
pd.DataFrame({"time": pd.to_datetime(["2020-01-01"], utc=True), "count": [1]}).to_parquet(path)
rows = pd.read_parquet(path)
rows["time"] = rows["time"].dt.tz_convert("Asia/Shanghai")
px.bar(rows, x="time", y="count").write_html(path, include_plotlyjs="cdn")
