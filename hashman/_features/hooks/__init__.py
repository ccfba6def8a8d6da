"""The git hooks: what git and the hook managers say is happening, a verdict on it, and an exit code."""
