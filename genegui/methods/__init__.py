"""Preprocessing, selectors, oversamplers and classifiers."""
