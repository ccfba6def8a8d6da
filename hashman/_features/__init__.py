"""One folder for each feature, with its command line, its report and its own git helpers."""
