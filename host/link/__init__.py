"""Talking to a board over a serial port."""
