"""The core: finds drift, decides whether a change inherits it, and judges a check, a commit or a push."""
