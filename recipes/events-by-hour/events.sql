SELECT event_time, event_type
FROM events
WHERE event_time >= now() - interval '14 days'
