"""A write remakes only the derived tables that it bears on, with the result of remaking all."""

import duckdb
import pytest
import toy

from genekb import api, sql, warehouse

DERIVED = [known.name for known in sql.definitions() if known.folder == "derived"]


def derived_rows(db):
    con = warehouse.read(db)
    return {table: con.sql(f"from {table} order by all").fetchall() for table in DERIVED}


def outdate(db, *statements):
    with duckdb.connect(db) as con:
        con.execute(";".join(["update store.format set definitions = 'older'", *statements]))


def test_any_order_of_writes_gives_what_remaking_everything_gives(data, db):
    def load(number, **options):
        file = data / f"annotation/regions/chr22/gencode.v{number}.chr22.gtf.gz"
        api.ingest_annotation(file, db=db, **options)

    load(34)
    load(24)
    load(19)
    load(26)
    load(19, release="v24", replace=True)
    api.remove("v19", db=db)
    before = derived_rows(db)
    outdate(db, *(f"comment on table {table} is null" for table in DERIVED))
    assert derived_rows(db) == before


def test_rows_that_are_replaced_one_for_one_count_as_a_change(db):
    toy.load(db, "a", "G1 chr1 + 1-9")
    toy.load(db, "a", "G1 chr1 + 1-19", replace=True)
    assert list(api.gene("G1", db=db).exonic_length) == [19]


def test_a_table_is_remade_only_if_its_inputs_or_its_definitions_change(db):
    toy.load(db, "a", "G1 chr1 + 1-9 gene_name=A")
    outdate(db, "update store.gene_symbol set symbol = 'marked'")
    with warehouse.write(db) as con:
        con.execute("insert into store.par_copy values ('a', 'G2', null)")
    assert toy.query(db, "select symbol from store.gene_symbol") == [("marked",)]
    outdate(db, "comment on table store.gene_symbol is 'older'")
    assert toy.query(db, "select symbol from store.gene_symbol") == [("A",)]


@pytest.mark.parametrize(("release", "name"), [("v26", "gencode.v26"), ("v33", "ensembl.99")])
def test_what_is_copied_from_another_release_is_what_a_lone_load_computes(
    data, chr22, db, release, name
):
    api.ingest_annotation(data / f"annotation/regions/chr22/{name}.chr22.gtf.gz", db=db)
    unchanged = f"""
        with due as (select '{release}' as release)
        select count(*) from store.unchanged_gene('due', 'store.footprint')
    """
    assert toy.query(chr22, unchanged)[0][0] > 500
    runs = "select * exclude (gene_key) from store.footprint join store.gene using (gene_key)"
    yields = "select * exclude (neighbour_symbol) from gene_yield"
    for rows in runs, yields:
        query = f"{rows} where release = '{release}' order by all"
        assert toy.query(chr22, query) == toy.query(db, query)
