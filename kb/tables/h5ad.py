"""AnnData files, read with h5py: anndata itself holds pandas below 3 on Python 3.11."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genekb.errors import GenekbError
from genekb.tables import limits
from genekb.tables.grid import Grid, cell_text
from genekb.tables.typed import ColumnGrid
from genekb.tables.words import GENE_HEADER, key


def open_h5ad(path: Path, name: str) -> Grid:
    """X as genes × observations, after the columns of `var` that name genes."""
    try:
        import h5py
    except ImportError:
        raise GenekbError(f"Reading {name} needs h5py: pip install 'genekb[h5ad]'") from None
    try:
        with h5py.File(path) as file:
            var, obs = file["var"], file["obs"]
            genes, samples = (_texts(group[group.attrs["_index"]]) for group in (var, obs))
            limits.CELLS.check(len(genes) * len(samples), name)
            index = pd.Index(genes, name="gene")
            frame = pd.DataFrame(_dense(file["X"]).T, index, samples, copy=False)
            for column in var:
                if GENE_HEADER.fullmatch(key(column)) and column != var.attrs["_index"]:
                    frame.insert(0, column, _texts(var[column]))
    except (OSError, KeyError) as error:
        raise GenekbError(
            f"{name} is not a readable h5ad file ({error}). Write it again with anndata."
        ) from None
    return ColumnGrid(frame, name)


def _texts(node: Any) -> list[str]:
    """A plain, categorical or nullable column; "" where it is missing."""
    if "categories" in _parts(node):
        categories = [*_texts(node["categories"]), ""]  # the code for missing is -1
        return [categories[code] for code in node["codes"][:]]
    if "mask" in _parts(node):
        cells = zip(_texts(node["values"]), node["mask"][:], strict=True)
        return ["" if is_missing else cell for cell, is_missing in cells]
    return [cell.decode() if isinstance(cell, bytes) else cell_text(cell) for cell in node[:]]


def _parts(node: Any) -> list[str]:
    return list(node) if hasattr(node, "keys") else []


def _dense(node: Any) -> Any:
    if not _parts(node):
        return np.asarray(node)
    from scipy import sparse

    kind = sparse.csc_array if node.attrs["encoding-type"] == "csc_matrix" else sparse.csr_array
    parts = node["data"][:], node["indices"][:], node["indptr"][:]
    return kind(parts, shape=tuple(node.attrs["shape"])).toarray()
