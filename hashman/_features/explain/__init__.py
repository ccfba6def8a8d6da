"""`explain`: since when each file is stale, and what has changed in it since it was recorded."""
