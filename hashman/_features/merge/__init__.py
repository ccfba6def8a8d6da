"""`fix` and the merge driver, which give a merge the right hashes file."""
