"""The parts of the learners whose rules share named sets: NEFCLASS (guided and classic), NEFPROX, Wang-Mendel."""
