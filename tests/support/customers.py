"""A schema for each of three customers, and a recipe that joins two of their tables to a shared one."""

from support import sales

SIZES = {"shop_a": 300, "shop_b": 500, "shop_c": 900}
JOINED = (
    "SELECT region, amount * factor * rate AS amount FROM sales JOIN products USING (product), shared.rates"
)
SUMMED = f"SELECT region, sum(amount) AS amount FROM ({JOINED}) AS s GROUP BY 1"


def create(db):
    db.execute("""
        CREATE TABLE products AS SELECT DISTINCT product, 1 AS factor FROM sales;
        CREATE SCHEMA shared;
        CREATE TABLE shared.rates AS SELECT 2 AS rate;
    """)
    for factor, (schema, rows) in enumerate(SIZES.items(), 2):
        db.execute(f"""
            CREATE SCHEMA {schema};
            CREATE TABLE {schema}.sales AS SELECT * FROM sales WHERE id <= {rows};
            CREATE TABLE {schema}.products AS SELECT product, {factor} AS factor FROM products;
            ANALYZE {schema}.sales, {schema}.products;
        """)


def recipe(name, sql=JOINED, **keys):
    return sales.recipe(sql, name=name, **keys)


def total(db, schema):
    """What the recipe's bars add up to for a customer."""
    sql = f"SELECT sum(amount * factor * 2) FROM {schema}.sales JOIN {schema}.products USING (product)"
    return db.execute(sql)[0][0]


def shown(spool, *run):
    """The sum of the bars in a job's report, or in an analysis's latest."""
    values = spool.json("values", *run)["values"]
    return sum(row["value"] for row in values if isinstance(row["value"], int | float))
