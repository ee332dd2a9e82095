"""For each workspace with a session: from the project's tables and choices to what the engine takes."""
