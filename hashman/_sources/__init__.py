"""Where names and bytes come from: the disk, the index, the working tree or a commit."""
