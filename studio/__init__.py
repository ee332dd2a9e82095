"""The application: window, document, engine thread, workspaces and command line."""
