"""How good a model is: its errors, the folds that it has not seen, and plain baselines beside it."""
