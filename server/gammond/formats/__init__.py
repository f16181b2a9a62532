"""Notations and file formats: text in, rules values out, and back."""
