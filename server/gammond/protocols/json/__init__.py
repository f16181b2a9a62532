"""The JSON protocol, on the websocket /ws."""
