"""One module per learner, each defining `LEARNER`. Subpackages hold the parts that learners are built from."""
