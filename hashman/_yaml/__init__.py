"""Parsing and comparing YAML. The only importer of yaml, and itself imported on demand."""
