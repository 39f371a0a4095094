"""Runs the script: loads and rewrites its code, steers its loops, and judges its exceptions."""
