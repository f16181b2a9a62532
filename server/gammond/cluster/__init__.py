"""Several processes as one site: the calls and facts of a single server, carried over NATS."""
