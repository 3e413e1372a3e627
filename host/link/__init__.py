"""The serial protocol, and the client that speaks it."""
