"""Changes in YAML, in words."""
