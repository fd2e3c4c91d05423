import os
from pathlib import Path

import pandas as pd
import plotly.express as px

data, output = Path(os.environ["DATA_DIR"]), Path(os.environ["OUTPUT_DIR"])
weeks = pd.read_parquet(data / "weeks.parquet")
figure = px.bar(weeks, x="week", y="revenue", title="Revenue by week", template="plotly_white")
figure.write_html(output / "report.html")
