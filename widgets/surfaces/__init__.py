"""An output over its inputs, and the probe."""
