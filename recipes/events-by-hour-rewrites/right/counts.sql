SELECT date_part('hour', event_time)::int AS hour, event_type, count(*) AS events
FROM events
WHERE event_time >= now() - interval '14 days'
GROUP BY 1, 2
