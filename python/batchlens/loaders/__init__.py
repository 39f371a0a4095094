"""Runs each DataLoader: every sample that it can reach, its first epoch, and batches that it might make."""
