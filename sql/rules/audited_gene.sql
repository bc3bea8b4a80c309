-- What an audit says of each gene, whatever the releases. Each kind of evidence has its own issue:
-- a few words on why the gene is weak in that respect, or null. This is a macro because in DuckDB
-- 1.4 a view in store cannot name a public one.
create or replace macro store.audited_gene() as table
select
    gene_id,
    biotype,
    coalesce(store.current_biotype(biotype), 'unknown') as kind,
    retired_in,
    class,
    is_steady,
    case when not is_rank_duplicated then stability_rank end as stability_rank,
    case when not is_rank_duplicated then stability_rank / rankings[1].ranked_count end
        as stability_share,
    de_prior,
    case
        when retired_in is not null then 'retired in ' || retired_in
        when is_covered
            then format('neighbours cover {:.0f}% of its exons in {}', 100 * shared_share, shared_in)
        when is_steady is not false then null
        when largest_count_move = store.utmost_move()
            then 'a recent release raised its count from next to nothing'
        when largest_count_move > largest_move
            then format('a recent release moved its count by {:.0f}%', 100 * largest_count_move)
        else format('a recent release moved its length by {:.0f}%', 100 * largest_move)
    end as history_issue,
    case when stability_share <= 0.1
        then 'among the steadiest tenth of genes: fit for a reference, but a faint marker'
    end as stability_issue,
    case
        when is_sex_linked then 'sex-linked: a hit wherever groups differ in sex'
        when de_prior >= 0.9 then 'generic: a hit in studies of all kinds'
    end as prior_issue
from gene_summary;
