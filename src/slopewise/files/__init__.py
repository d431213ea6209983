"""Reading tables; writing CSV, projects, figures and reports."""
