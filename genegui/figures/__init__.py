"""One builder for each figure, serving the screen, the report and image export."""
