-- Wrong: count(user_id) skips anonymous events, which only the large table has.
SELECT date_part('hour', event_time)::int AS hour, event_type, count(user_id) AS events
FROM events
WHERE event_time >= now() - interval '14 days'
GROUP BY 1, 2
