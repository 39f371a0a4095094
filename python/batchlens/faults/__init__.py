"""Whose fault an exception is, and whether code that a gap kept from running matters."""
