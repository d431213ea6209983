"""Writing CSV, figures and reports."""
