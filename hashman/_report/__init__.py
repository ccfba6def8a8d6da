"""One module per format: a result in, a string out."""
