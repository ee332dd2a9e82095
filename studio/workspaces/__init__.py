"""The workspaces, one folder each: see `base.py`."""
