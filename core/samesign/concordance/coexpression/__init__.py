"""Which genes move together, and so how much of each z-score is a chance imbalance between groups."""
