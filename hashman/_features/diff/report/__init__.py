"""The reports of `diff`. For people, a change becomes edits, which are cut, and then gathered into hunks."""
