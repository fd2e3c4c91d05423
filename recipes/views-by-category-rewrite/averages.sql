SELECT category, avg(peak) AS views
FROM (SELECT category, max(views) AS peak FROM videos GROUP BY category, video_id) AS peaks
GROUP BY category
