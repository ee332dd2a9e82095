"""Plain neural networks: the model, its learning rules, and competitive learning."""
