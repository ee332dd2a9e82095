"""Relations, clusters, dependency networks, forecasts and pools."""
