"""The core: what drift is, whose it is, and the verdict on a check, a commit and a push."""
