"""The one reader of users' tables. Only `read_matrix` needs numpy and pandas to read text."""

from genekb.tables.gene_sets import read_gene_sets
from genekb.tables.genes import read_genes, read_typed_genes
from genekb.tables.matrix import read_matrix
from genekb.tables.samples import read_samples
from genekb.tables.source import Source
from genekb.tables.table import Table, read_table

__all__ = [
    "Source",
    "Table",
    "read_gene_sets",
    "read_genes",
    "read_matrix",
    "read_samples",
    "read_table",
    "read_typed_genes",
]
