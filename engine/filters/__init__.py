"""Adaptive filters: the evolutive neural fuzzy filter (`enff`) and the recursive estimator (`eann`)."""
