import shutil

import pandas as pd
import pytest


@pytest.fixture
def writable(published, db):
    return shutil.copy(published, db)


@pytest.fixture(scope="session")
def authors(data):
    """DE_Prior.txt, read without genekb."""
    return pd.read_csv(data / "upstream/DE_Prior.txt", sep="\t")
