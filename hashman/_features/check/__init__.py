"""`check`, `update` and `list`, with the reports and advice that other features reuse."""
