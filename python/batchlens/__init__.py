"""Runs a training script against stand-ins for its libraries, and reports what its data becomes."""
