"""Shared benchmark code. Each script in the parent directory is one benchmark."""
