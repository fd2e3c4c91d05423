"""Generated sales, a recipe on them and its right rewrite, for tests that need any working analysis."""

# `sales` and `sales_west` are small; `sales_mid` passes the data_movement limit and `sales_all` the hard one.
TABLES = """
CREATE TABLE sales_all AS
SELECT n AS id,
       (ARRAY['north', 'south', 'east', 'west', 'central'])[1 + floor(sqrt(n * 7919 % 25))::int] AS region,
       (ARRAY['tea', 'coffee', 'cocoa'])[1 + n % 3] AS product,
       (70 + n * 37 % 911 + 40 * (n * 7919 % 25))::int AS amount,
       timestamptz '2024-01-01 00:00+00' + n * interval '4 minutes' AS sold_at
FROM generate_series(1::bigint, 120000) AS n;
CREATE TABLE sales AS SELECT * FROM sales_all WHERE id <= 2000;
CREATE TABLE sales_west AS SELECT * FROM sales_all WHERE id BETWEEN 5001 AND 8000;
CREATE TABLE sales_mid AS SELECT * FROM sales_all WHERE id <= 60000;
ANALYZE;
"""

PRELUDE = """import pandas as pd
import plotly.express as px, plotly.graph_objects as go
df = pd.read_parquet(f"{DATA_DIR}/sales.parquet")
"""
WRITE_FIGURE = 'fig.write_html(f"{OUTPUT_DIR}/report.html", include_plotlyjs="cdn")\n'
TOTALS = PRELUDE + 'totals = df.groupby("region", as_index=False)["amount"].sum()\n'
EXPRESS_SCRIPT = (
    TOTALS + 'fig = px.bar(totals, x="region", y="amount", title="Sales by region")\n' + WRITE_FIGURE
)
# The same chart in half the time, which counts over the thousands of runs that the tests make.
BAR_SCRIPT = (
    TOTALS
    + 'fig = go.Figure(go.Bar(x=totals["region"], y=totals["amount"]), dict(title="Sales by region",'
    + ' xaxis_title="region", yaxis_title="amount"))\n'
    + WRITE_FIGURE
)
RAW_SQL = "SELECT region, amount FROM sales"
GROUPED_SQL = "SELECT region, sum(amount) AS amount FROM sales GROUP BY region"


def recipe(sql=RAW_SQL, script=BAR_SCRIPT, **keys):
    return {
        "title": "Sales by region",
        "inputs": [{"filename": "sales.parquet", "sql": sql}],
        "script": script,
        "outputs": [{"filename": "report.html"}],
        **keys,
    }


def candidate(analysis, sql=GROUPED_SQL, script=BAR_SCRIPT, target="sales_all", **keys):
    optimization = {"finding": "data_movement", "target": {"sales": target}, "note": "Sums in SQL."}
    return recipe(sql, script, **{"replaces": analysis, "optimization": optimization, **keys})
