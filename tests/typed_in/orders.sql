SELECT setseed(0.42);
CREATE TABLE orders AS
SELECT n AS id,
       (ARRAY['North', 'South', 'East', 'West', 'Central'])[1 + floor(5 * random() ^ 1.6)::int] AS region,
       (ARRAY['tea', 'coffee', 'cocoa', 'juice', 'water', 'cider'])[1 + floor(6 * random() ^ 1.4)::int] AS product,
       'S' || 1 + floor(40 * random() ^ 1.3)::int AS store,
       round((20 + 400 * random() ^ 2)::numeric, 2) AS amount,
       1 + floor(9 * random())::int AS quantity,
       random() < 0.083 AS returned,
       timestamp '2024-01-01' + random() * interval '365 days' AS ordered_at
FROM generate_series(1, 6437) AS n;
UPDATE orders SET amount = round(amount * (0.6 + length(region) * 0.07 + ascii(product) % 7 * 0.1), 2);
ANALYZE;
