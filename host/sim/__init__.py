"""Simulated boards and sensors."""
