"""`generate`: run the project's generator, then record. Nothing else ever runs a project's command."""
