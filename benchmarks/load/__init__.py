"""How many players one server carries. Run `python -m benchmarks.load --help`."""
