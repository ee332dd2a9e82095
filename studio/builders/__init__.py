"""The dialog that builds membership functions, with a page for each way to do so."""
