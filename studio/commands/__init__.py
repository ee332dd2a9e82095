"""One module per subcommand, named after it and defining a typer function `command`."""
