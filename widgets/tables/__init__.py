"""A table's preview, with the roles of its columns."""
