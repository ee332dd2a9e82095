"""How training goes, and how a model does on rows."""
