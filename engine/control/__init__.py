"""Closed loops: plants, simulation, controllers learned by reinforcement, and the gear shift."""
