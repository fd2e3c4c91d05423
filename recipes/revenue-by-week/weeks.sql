SELECT date_trunc('week', placed_at)::date AS week, sum(amount) AS revenue
FROM shop_acme.orders
WHERE placed_at >= :since
GROUP BY 1
ORDER BY 1
