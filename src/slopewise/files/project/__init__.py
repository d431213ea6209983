"""The .slopewise file, in each version of its format. docs/files.md describes it."""
