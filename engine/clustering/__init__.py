"""Fuzzy clustering, and the rules that clusters give.

space: columns as points. algorithms: the three methods. validity: how many clusters. analysis: a whole run.
projection: each cluster's shadow on each axis, as fuzzy sets. rules: those sets as a system.
description: both of these for the result of a run.
"""
