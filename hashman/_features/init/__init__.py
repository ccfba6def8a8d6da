"""`init`: set a project up."""
