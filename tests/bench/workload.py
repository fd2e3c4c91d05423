"""The tables and analyses that the pipeline's benchmarks use."""

from support import sales

TABLES = """
CREATE TABLE orders_year AS
SELECT n AS id,
       'region ' || floor(sqrt(n * 7919 % 256))::int AS region,
       (ARRAY['tea', 'coffee', 'cocoa'])[1 + n % 3] AS product,
       (70 + n * 37 % 911 + 4 * (n * 7919 % 256))::float8 AS amount,
       timestamptz '2024-01-01 00:00+00' + n * interval '93 seconds' AS sold_at
FROM generate_series(1::bigint, 337000) AS n;
CREATE TABLE orders AS SELECT * FROM orders_year WHERE id <= 27000;
"""


def recipe(sql, drawing):
    return sales.recipe(sql, sales.PRELUDE + drawing + "\n" + sales.WRITE_FIGURE)


BAR = recipe(
    "SELECT region, amount FROM orders",
    'fig = px.bar(df.groupby("region", as_index=False)["amount"].sum(), x="region", y="amount")',
)

# Each is a first version, which aggregates in pandas, and its rewrite, which does so in SQL.
REWRITES = {
    "bar": (
        BAR,
        recipe(
            'SELECT region, sum(amount) AS amount FROM orders GROUP BY 1 ORDER BY region COLLATE "C"',
            'fig = px.bar(df, x="region", y="amount")',
        ),
    ),
    "line": (
        recipe(
            "SELECT sold_at::date AS day, amount FROM orders",
            'fig = px.line(df.groupby("day", as_index=False)["amount"].mean(), x="day", y="amount")',
        ),
        recipe(
            "SELECT sold_at::date AS day, avg(amount) AS amount FROM orders GROUP BY 1 ORDER BY 1",
            'fig = px.line(df, x="day", y="amount")',
        ),
    ),
    "pie": (
        recipe(
            "SELECT product FROM orders",
            'fig = px.pie(df.value_counts().reset_index(name="n"), names="product", values="n")',
        ),
        recipe(
            "SELECT product, count(*) AS n FROM orders GROUP BY 1 ORDER BY 2 DESC, 1",
            'fig = px.pie(df, names="product", values="n")',
        ),
    ),
    "heatmap": (
        recipe(
            "SELECT region, sold_at FROM orders",
            'fig = px.imshow(pd.crosstab(df["region"], df["sold_at"].dt.hour.rename("hour")))',
        ),
        recipe(
            "SELECT region, date_part('hour', sold_at)::int AS hour, count(*) AS n FROM orders GROUP BY 1, 2",
            'fig = px.imshow(df.pivot(index="region", columns="hour", values="n").fillna(0))',
        ),
    ),
    "median": (
        recipe(
            "SELECT product, amount FROM orders",
            'fig = px.bar(df.groupby("product", as_index=False)["amount"].median(), x="product", y="amount")',
        ),
        recipe(
            "SELECT product, percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) AS amount "
            "FROM orders GROUP BY 1 ORDER BY 1",
            'fig = px.bar(df, x="product", y="amount")',
        ),
    ),
}
OPTIMIZATION = {"finding": "data_movement", "target": {"orders": "orders_year"}}

# As little query and script as a job can have.
TRIVIAL = sales.recipe(
    "SELECT id FROM orders WHERE ctid = '(0,1)'",
    'size = len(open(f"{DATA_DIR}/sales.parquet", "rb").read())\n'
    'open(f"{OUTPUT_DIR}/report.html", "w").write(f"<p>{size} bytes</p>")\n',
)
