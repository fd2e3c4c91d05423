-- Right, but still too many rows on the large table.
SELECT date_trunc('minute', event_time) AS minute, event_type, count(*) AS events
FROM events
WHERE event_time >= now() - interval '14 days'
GROUP BY 1, 2
