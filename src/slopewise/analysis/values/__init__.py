"""The named numbers of a project: constants, results, read-offs and unknowns."""
