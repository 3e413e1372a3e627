"""The pytest plugin for hardware-in-the-loop tests."""
