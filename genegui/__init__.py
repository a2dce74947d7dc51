"""GeneGUI: small gene panels from expression data, with an honest accuracy."""

__version__ = "1.0.0"
