import os
from pathlib import Path

import pandas as pd
import plotly.express as px

data, output = Path(os.environ["DATA_DIR"]), Path(os.environ["OUTPUT_DIR"])
averages = pd.read_parquet(data / "averages.parquet")
average = averages.set_index("category")["views"].sort_values(ascending=False)
best = average.idxmax()

figure = px.bar(
    average.reset_index(),
    x="category",
    y="views",
    labels={"category": "Category", "views": "Average peak views"},
    title=f"{best} leads, with {average[best] / 1e6:.1f}M views per video",
    template="plotly_white",
)
figure.update_traces(marker_color=["#d9480f" if name == best else "#8da2b8" for name in average.index])
figure.write_html(output / "report.html")
