"""The machine that the script believes it runs on: its files, devices, threads and random numbers."""
