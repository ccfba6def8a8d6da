"""Reading YAML into trees, and finding the changes between two of them."""
