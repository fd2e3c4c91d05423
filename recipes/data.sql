-- The generated tables that the example recipes read. `assay demo` loads them into a private database.
SELECT setseed(0.42);

-- A fortnight of a product's events, busiest in the afternoon. Only the large customer has anonymous ones.
CREATE FUNCTION pg_temp.generate_events(total int, anonymous float8)
RETURNS TABLE (event_time timestamptz, event_type text, device_type text, user_id int)
LANGUAGE sql AS $$
    SELECT date_trunc('day', now()) - (1 + n % 13) * interval '1 day'
               + CASE WHEN n % 3 = 0 THEN random() ELSE 0.25 + 0.35 * (random() + random()) END * interval '24 hours',
           (ARRAY['purchase', 'add_to_cart', 'search', 'click', 'page_view'])[1 + floor(5 * sqrt(random()))],
           (ARRAY['phone', 'desktop', 'tablet'])[1 + floor(3 * random() ^ 2)],
           CASE WHEN random() >= anonymous THEN floor(random() * 90000)::int END
    FROM (SELECT generate_series(1, total)) AS series(n)
$$;
CREATE UNLOGGED TABLE events AS SELECT * FROM pg_temp.generate_events(20000, 0);
CREATE UNLOGGED TABLE events_enterprise AS SELECT * FROM pg_temp.generate_events(4200000, 0.12);

-- Trending videos: a row for each day that a video trended. Each country has its own favourite category.
CREATE FUNCTION pg_temp.generate_videos(total int, favourite text)
RETURNS TABLE (video_id text, category text, trending_date date, views bigint)
LANGUAGE sql AS $$
    SELECT left(md5(favourite || n), 11), category, date '2024-01-01' + n % 300 + day,
           (reach * (CASE WHEN category = favourite THEN 2.5 ELSE 1 + n % 8 / 8.0 END) * day)::bigint
    FROM (
        SELECT n, exp(11 + 3 * random()) AS reach,
               (ARRAY['Education', 'News', 'Travel', 'Science', 'Sports', 'Comedy', 'Gaming', 'Music'])[1 + n % 8]
        FROM generate_series(1, total) AS n
    ) AS video(n, reach, category), generate_series(1, 2 + n % 5) AS day
$$;
CREATE TABLE videos AS SELECT * FROM pg_temp.generate_videos(4000, 'Music');
CREATE TABLE videos_ca AS SELECT * FROM pg_temp.generate_videos(3000, 'Gaming');

-- Three customers, each with the same table in a schema of its own.
CREATE SCHEMA shop_acme;
CREATE SCHEMA shop_globex;
CREATE SCHEMA shop_initech;
CREATE TABLE shop_acme.orders AS
SELECT timestamptz '2024-01-01 00:00Z' + random() * interval '182 days' AS placed_at, (20 + 90 * random())::int AS amount
FROM generate_series(1, 3000);
CREATE TABLE shop_globex.orders AS SELECT placed_at, amount * 3 AS amount FROM shop_acme.orders;
CREATE TABLE shop_initech.orders AS SELECT * FROM shop_acme.orders WHERE random() < 0.3;

ANALYZE;
