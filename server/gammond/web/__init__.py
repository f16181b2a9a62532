"""The HTTP port: both websockets, the REST API and the pages."""
