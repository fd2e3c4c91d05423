"""A small shop with keys and CHECKs, and rewrites of reports on it: right ones, and ones that only other rows
show to be wrong. The verdicts are model-labelled."""

from typing import NamedTuple

TABLES = """
CREATE TYPE tier AS ENUM ('basic', 'gold', 'platinum');
CREATE TABLE customers (
    id int PRIMARY KEY, name text NOT NULL, country varchar(2) NOT NULL, tier tier NOT NULL
);
INSERT INTO customers
SELECT n, 'Customer ' || n, (ARRAY['DE', 'FR', 'NL'])[1 + n % 3], (enum_range(NULL::tier))[1 + n % 2]
FROM generate_series(1, 40) AS n;
CREATE TABLE orders (
    id int PRIMARY KEY,
    customer int NOT NULL REFERENCES customers,
    referrer int NOT NULL,
    channel text NOT NULL,
    status text NOT NULL CHECK (status IN ('paid', 'open', 'refunded')),
    quantity int NOT NULL CHECK (quantity > 0),
    price numeric(8, 2) NOT NULL CHECK (price >= 0),
    discount int,
    placed timestamp NOT NULL
);
CREATE TABLE orders_all (LIKE orders INCLUDING ALL, FOREIGN KEY (customer) REFERENCES customers);
INSERT INTO orders_all
SELECT n, 1 + n * n % 37, 1 + n % 40,
       CASE WHEN n % 250 = 7 THEN 'phone' WHEN n % 3 = 0 THEN 'shop' ELSE 'web' END,
       CASE WHEN n % 4 = 0 THEN 'open' ELSE 'paid' END, 1 + n % 7, 3 + n * 37 % 97 + 0.37, n % 11,
       timestamp '2024-01-01 08:00' + n % 50 * interval '1 day'
FROM generate_series(1, 3000) AS n;
CREATE TABLE coupons AS SELECT n AS discount, 'coupon ' || n AS title FROM generate_series(0, 10) AS n;
INSERT INTO orders SELECT * FROM orders_all WHERE id <= 1000;
ANALYZE;
"""

READ = 'import pandas as pd\ndf = pd.read_parquet(f"{DATA_DIR}/rows.parquet")\n'
WRITE = """out = out.astype({"label": str, "value": float}).sort_values(["label", "value"])
out[["label", "value"]].to_html(f"{OUTPUT_DIR}/report.html", index=False)
"""


class Case(NamedTuple):
    sql: str
    script: str  # gives `out` from `df`
    rewrite: str
    breaking: str = ""  # a statement after which the two differ; empty for a right rewrite
    causes: int = 1  # how many assumptions a wrong one needs


def totals(label, value, how="sum"):
    return (
        f'out = df.assign(label={label}, value={value}).groupby("label", as_index=False)["value"].{how}()\n'
    )


def recipe(sql, script, **keys):
    return {
        "title": "Orders",
        "inputs": [{"filename": "rows.parquet", "sql": sql}],
        "script": READ + script + WRITE,
        "outputs": [{"filename": "report.html"}],
        **keys,
    }


def candidate(analysis, sql, **keys):
    optimization = {"target": {"orders": "orders_all"}}
    return recipe(sql, "out = df\n", replaces=analysis, optimization=optimization, **keys)


def change(assignments, row=1):
    return f"UPDATE orders_all SET {assignments} WHERE id = {row}"


BY_COUNTRY = (
    "SELECT c.country, o.quantity FROM orders o LEFT JOIN customers c ON c.id = o.{}",
    totals('df["country"].fillna("none")', 'df["quantity"]'),
    "SELECT c.country AS label, sum(o.quantity) AS value"
    " FROM orders o JOIN customers c ON c.id = o.{} GROUP BY 1",
)
BY_NAME = (
    "SELECT c.id, c.name, o.quantity FROM orders o JOIN customers c ON c.id = o.customer",
    'out = df.groupby({}, as_index=False)["quantity"].sum()'
    '.rename(columns={{"name": "label", "quantity": "value"}})\n',
    "SELECT c.name AS label, sum(o.quantity) AS value"
    " FROM orders o JOIN customers c ON c.id = o.customer GROUP BY c.id",
)
MEAN_DISCOUNT = ("SELECT channel, discount FROM orders", totals('df["channel"]', 'df["discount"]', "mean"))
LARGE = (
    "SELECT quantity, price FROM orders",
    totals('(df["quantity"] * df["price"] > 600).map({True: "large", False: "small"})', "1"),
)
LARGE_SQL = (
    "SELECT CASE WHEN quantity * price {} 600 THEN 'large' ELSE 'small' END AS label,"
    " count(*) AS value FROM orders GROUP BY 1"
)
BEST_CUSTOMERS = (
    "SELECT customer, price, quantity FROM orders",
    totals('df["customer"]', '(df["price"] * df["quantity"]).astype(float).round(2)')
    + 'out = out.sort_values(["value", "label"], ascending=[False, True]).head(3)\n',
    "SELECT customer AS label, sum(price * quantity) AS value FROM orders"
    " GROUP BY 1 ORDER BY 2 DESC, {} LIMIT 3",
)
BY_WEEK = (
    "SELECT placed FROM orders",
    totals('df["placed"].dt.strftime("%G-%V")', "1"),
    "SELECT to_char(placed, '{}-IW') AS label, count(*) AS value FROM orders GROUP BY 1",
)
MEDIAN = (
    "SELECT status, discount FROM orders WHERE discount IS NOT NULL",
    totals('df["status"]', 'df["discount"]', "median"),
    "SELECT status AS label, percentile_{}(0.5) WITHIN GROUP (ORDER BY discount) AS value"
    " FROM orders WHERE discount IS NOT NULL GROUP BY 1",
)
MONTH_BEFORE = (
    "SELECT placed FROM orders",
    'months = df.groupby(df["placed"].dt.to_period("M")).size()\n'
    'out = pd.DataFrame({"label": months.index, "value": months.reindex(months.index - 1).to_numpy()})\n',
    "WITH m AS (SELECT date_trunc('month', placed) AS month, count(*) AS n FROM orders GROUP BY 1)"
    " SELECT to_char(m.month, 'YYYY-MM') AS label, {}",
)
TOP_IDS = (
    "SELECT channel, id, quantity FROM orders",
    'df["size"] = df["id"] * df["quantity"]\n'
    'df["value"] = df.groupby("channel")["size"].rank(method="min", ascending=False)\n'
    'out = df[df["value"] <= 2].rename(columns={"id": "label"})\n',
    "SELECT id AS label, value FROM (SELECT id, rank() OVER (PARTITION BY channel"
    " ORDER BY id * quantity DESC) AS value FROM orders {}) AS ranked WHERE value <= 2",
)
MOSTLY_PAID = (
    "SELECT channel, status FROM orders",
    totals('df["channel"]', 'df["status"] == "paid"', "mean") + 'out["value"] = out["value"] >= 0.8\n',
    "SELECT channel AS label, {} AS value FROM orders GROUP BY 1",
)
PAID_SHARE = "avg((status = 'paid')::int)"

CASES = {
    "a foreign key allows an inner join": Case(*(part.format("customer") for part in BY_COUNTRY)),
    "no foreign key": Case(*(part.format("referrer") for part in BY_COUNTRY), change("referrer = 99")),
    "a CHECK rules out zero": Case(
        "SELECT channel, quantity FROM orders WHERE quantity > 0",
        totals('df["channel"]', "1"),
        "SELECT channel AS label, count(quantity) AS value FROM orders GROUP BY 1",
    ),
    "a CHECK allows zero": Case(
        "SELECT channel, price FROM orders WHERE price > 0",
        totals('df["channel"]', "1"),
        "SELECT channel AS label, count(*) AS value FROM orders GROUP BY 1",
        change("price = 0"),
    ),
    "a CHECK allows a third status": Case(
        "SELECT channel, status FROM orders",
        totals('df["channel"]', '(df["status"] != "open") * 1'),
        "SELECT channel AS label, count(*) FILTER (WHERE status = 'paid') AS value FROM orders GROUP BY 1",
        change("status = 'refunded'"),
    ),
    "an enum has a third label": Case(
        "SELECT tier, o.id FROM orders o JOIN customers c ON c.id = o.customer",
        totals('df["tier"]', "1"),
        "SELECT CASE WHEN tier = 'gold' THEN 'gold' ELSE 'basic' END AS label, count(*) AS value"
        " FROM orders o JOIN customers c ON c.id = o.customer GROUP BY 1",
        "UPDATE customers SET tier = 'platinum' WHERE id = 2",
    ),
    "grouped by a primary key": Case(BY_NAME[0], BY_NAME[1].format('["id", "name"]'), BY_NAME[2]),
    "grouped by the key for the name": Case(
        BY_NAME[0],
        BY_NAME[1].format('"name"'),
        BY_NAME[2],
        "UPDATE customers SET name = 'Customer 2' WHERE id = 5",
    ),
    "a mean": Case(*MEAN_DISCOUNT, "SELECT channel AS label, avg(discount) AS value FROM orders GROUP BY 1"),
    "a mean over all rows": Case(
        *MEAN_DISCOUNT,
        "SELECT channel AS label, sum(discount)::float8 / count(*) AS value FROM orders GROUP BY 1",
        change("discount = NULL"),
    ),
    "a derived threshold": Case(*LARGE, LARGE_SQL.format(">")),
    "a derived threshold's edge": Case(*LARGE, LARGE_SQL.format(">="), change("quantity = 3, price = 200")),
    "a NULL behind a rare filter": Case(
        "SELECT channel, status, discount FROM orders",
        'df = df[df["channel"] == "phone"]\n' + totals('df["status"]', "1"),
        "SELECT status AS label, count(discount) AS value FROM orders WHERE channel = 'phone' GROUP BY 1",
        change("discount = NULL", 7),
    ),
    "a count's threshold": Case(
        "SELECT channel FROM orders",
        totals('df["channel"]', "1") + 'out = out[out["value"] >= 30]\n',
        "SELECT channel AS label, count(*) AS value FROM orders GROUP BY 1 HAVING count(*) > 30",
        "UPDATE orders_all SET channel = 'post' WHERE id BETWEEN 100 AND 129",
    ),
    "the last day of a range": Case(
        "SELECT channel, id FROM orders WHERE placed < '2024-03-01'",
        totals('df["channel"]', "1"),
        "SELECT channel AS label, count(*) AS value FROM orders WHERE placed <= '2024-02-29' GROUP BY 1",
        change("placed = '2024-02-29 08:00'"),
    ),
    "months without their year": Case(
        "SELECT placed FROM orders",
        totals('df["placed"].dt.strftime("%Y-%m")', "1"),
        "SELECT to_char(min(placed), 'YYYY-MM') AS label, count(*) AS value"
        " FROM orders GROUP BY extract(month FROM placed)",
        change("placed = '2025-01-05'"),
    ),
    "a text that is not cleaned": Case(
        "SELECT channel FROM orders",
        totals('df["channel"].str.lower()', "1"),
        "SELECT channel AS label, count(*) AS value FROM orders GROUP BY 1",
        change("channel = 'Web'"),
    ),
    "a tie at the cut-off": Case(*BEST_CUSTOMERS[:2], BEST_CUSTOMERS[2].format("1")),
    "a tie that is broken the other way": Case(
        *BEST_CUSTOMERS[:2],
        BEST_CUSTOMERS[2].format("1 DESC"),
        "UPDATE orders_all SET price = 0",
    ),
    "an ISO week": Case(*BY_WEEK[:2], BY_WEEK[2].format("IYYY")),
    "an ISO week in the calendar's year": Case(
        *BY_WEEK[:2], BY_WEEK[2].format("YYYY"), change("placed = '2024-12-31'")
    ),
    "a half is rounded away from zero": Case(
        "SELECT channel, price FROM orders",
        totals('df["channel"]', 'df["price"].astype(float).round()'),
        "SELECT channel AS label, sum(round(price)) AS value FROM orders GROUP BY 1",
        change("price = 10.5"),
    ),
    "an edge in one category only": Case(
        "SELECT channel, status, price FROM orders",
        totals('df["channel"]', '((df["status"] == "refunded") & (df["price"] >= 50)) * 1'),
        "SELECT channel AS label, count(*) FILTER (WHERE status = 'refunded' AND price > 50) AS value"
        " FROM orders GROUP BY 1",
        change("status = 'refunded', price = 50"),
    ),
    "a group with no row that passes": Case(
        "SELECT status, quantity FROM orders",
        totals('df["status"]', '(df["quantity"] > 1) * 1'),
        "SELECT status AS label, count(*) AS value FROM orders WHERE quantity > 1 GROUP BY 1",
        change("status = 'refunded', quantity = 1"),
    ),
    "a gap within one group": Case(
        "SELECT quantity, placed FROM orders",
        'days = df.groupby(["placed", "quantity"]).size().unstack(fill_value=0)\n'
        'out = days.mean().rename_axis("label").reset_index(name="value")\n',
        "SELECT quantity AS label, count(*)::float8 / count(DISTINCT placed) AS value FROM orders GROUP BY 1",
        "DELETE FROM orders_all WHERE quantity = 3 AND placed = '2024-01-20 08:00'",
    ),
    "one column against another": Case(
        "SELECT channel, quantity, price FROM orders",
        totals('df["channel"]', '(df["price"] > df["quantity"]) * 1'),
        "SELECT channel AS label, count(*) FILTER (WHERE price >= quantity) AS value FROM orders GROUP BY 1",
        change("price = 4, quantity = 4"),
    ),
    "a median": Case(*MEDIAN[:2], MEDIAN[2].format("cont")),
    "a median that is one of the values": Case(
        *MEDIAN[:2],
        MEDIAN[2].format("disc"),
        "UPDATE orders_all SET status = 'refunded' WHERE id IN (1, 2)",
    ),
    "the month before": Case(
        *MONTH_BEFORE[:2],
        MONTH_BEFORE[2].format("p.n AS value FROM m LEFT JOIN m p ON p.month = m.month - interval '1 month'"),
    ),
    "the row before for the month before": Case(
        *MONTH_BEFORE[:2],
        MONTH_BEFORE[2].format("lag(n) OVER (ORDER BY month) AS value FROM m"),
        change("placed = '2024-06-01'"),
    ),
    "the month before in the same year": Case(
        *MONTH_BEFORE[:2],
        MONTH_BEFORE[2].format(
            "p.n AS value FROM m LEFT JOIN m p ON p.month = m.month - interval '1 month'"
            " AND date_trunc('year', p.month) = date_trunc('year', m.month)"
        ),
        change("placed = '2023-12-31'"),
    ),
    "a rank in each group": Case(*TOP_IDS[:2], TOP_IDS[2].format("")),
    "a rank among the rows that pass a test": Case(
        *TOP_IDS[:2],
        TOP_IDS[2].format("WHERE quantity > 1"),
        change("channel = 'post', quantity = 1"),
        causes=2,
    ),
    "a running total that takes in ties": Case(
        "SELECT channel FROM orders",
        totals('df["channel"]', "1") + 'out = out.sort_values(["value", "label"])\n'
        'out["value"] = out["value"].cumsum()\n',
        "SELECT channel AS label, sum(count(*)) OVER (ORDER BY count(*)) AS value FROM orders GROUP BY 1",
        "UPDATE orders_all SET channel = 'post' || id WHERE id IN (1, 2)",
    ),
    "a share": Case(*MOSTLY_PAID[:2], MOSTLY_PAID[2].format(f"{PAID_SHARE} >= 0.8")),
    "a share's edge": Case(
        *MOSTLY_PAID[:2],
        MOSTLY_PAID[2].format(f"{PAID_SHARE} > 0.8"),
        "UPDATE orders_all SET channel = 'post' WHERE id <= 5",
    ),
    "a group that is large enough only with its NULLs": Case(
        MEAN_DISCOUNT[0],
        totals('df["channel"]', 'df["discount"]', "count") + 'out = out[out["value"] >= 30]\n',
        "SELECT channel AS label, count(discount) AS value FROM orders GROUP BY 1 HAVING count(*) >= 30",
        "UPDATE orders_all SET channel = 'post', discount = NULL WHERE id <= 30",
    ),
    "a NULL that sorts first": Case(
        "SELECT customer, discount FROM orders",
        totals('df["customer"]', 'df["discount"]', "mean")
        + 'out = out.sort_values(["value", "label"], ascending=[False, True]).head(3)\n',
        "SELECT customer AS label, avg(discount) AS value FROM orders GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3",
        "UPDATE orders_all SET discount = NULL WHERE customer = 2",
    ),
    "one column for the greater of two": Case(
        "SELECT channel, price, quantity FROM orders WHERE quantity <= 3",
        totals('df["channel"]', 'df[["price", "quantity"]].astype(float).max(axis=1)'),
        "SELECT channel AS label, sum(coalesce(price, quantity)) AS value FROM orders"
        " WHERE quantity <= 3 GROUP BY 1",
        change("price = 1.5, quantity = 3"),
    ),
    "one row of each group for all that tie": Case(
        "SELECT channel, id, price FROM orders WHERE id BETWEEN 1 AND 90",
        'out = df[df["price"] == df.groupby("channel")["price"].transform("max")]\n'
        'out = out.rename(columns={"channel": "label", "id": "value"})\n',
        "SELECT label, value FROM (SELECT DISTINCT ON (channel) channel, channel AS label, id AS value, price"
        " FROM orders WHERE id BETWEEN 1 AND 90 ORDER BY channel, price DESC, id) AS dearest",
        "UPDATE orders_all SET price = 0",
    ),
}
