"""`diff`: what a change does to the configs, for a reviewer. `explain` shows its changes this way too."""
