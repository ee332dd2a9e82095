"""Weighted expert rules: fusing, inducing and revising them, and forecasting a series with them."""
