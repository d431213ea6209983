"""The columns that come from elsewhere: from runs, from fits, or from repeats."""
