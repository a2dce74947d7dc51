"""Files that leave the app: project, tables, figures and report."""
