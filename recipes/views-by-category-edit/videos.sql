SELECT videos.video_id, videos.category, videos.views
FROM videos
