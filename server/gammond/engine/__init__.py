"""Evaluation and analysis, in worker processes."""
