"""The cases and the harness of record_fixes.py."""
