"""Measurements beside GeneGUI's peers. Each module prints Markdown: `python -m benchmarks.NAME`."""
