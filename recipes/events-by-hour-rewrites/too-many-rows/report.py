import os
from pathlib import Path

import pandas as pd
import plotly.express as px

data, output = Path(os.environ["DATA_DIR"]), Path(os.environ["OUTPUT_DIR"])
counts = pd.read_parquet(data / "counts.parquet")
counts["hour"] = counts["minute"].dt.hour
grid = counts.pivot_table(index="event_type", columns="hour", values="events", aggfunc="sum", fill_value=0)

figure = px.imshow(
    grid.reindex(columns=range(24), fill_value=0),
    aspect="auto",
    color_continuous_scale="Blues",
    labels={"x": "Hour (UTC)", "y": "Event type", "color": "Events"},
    title="Events by hour and type, last 14 days",
)
figure.write_html(output / "report.html")
