create or replace view gene_summary as
select
    gene.gene_id,
    gene.symbol,
    gene.biotype,
    gene.chrom,
    gene.first_release,
    gene.last_release,
    gene.retired_in,
    gene.exonic_length,
    classed.class,
    (select ranking from stability_ranking where is_default) as stability_ranking,
    stability.stability_rank,
    stability.is_rank_duplicated,
    stability.rankings,
    prior.de_prior,
    prior.de_hit_count,
    prior.is_sex_linked,
    recent.largest_move,
    recent.largest_count_move,
    case
        when gene.retired_in is not null then false
        when recent.gene_key is not null then recent.changed_in is null
    end as is_steady,
    recent.judged_since as steady_since,
    finding.yield_release as shared_in,
    finding.shared_share,
    finding.is_undercounted as is_covered,
    recent.changed_in,
    finding.annotation_verdict,
    finding.read_yield,
    finding.yield_scope,
    finding.yield_neighbour_id,
    finding.yield_neighbour_symbol,
    finding.yield_neighbour_kind,
    recent.is_length_unsettled,
    stability.stability_verdict,
    stability.expression_third,
    prior.prior_verdict,
    store.chosen_prior(null) as prior_name
from store.latest_gene as gene
left join store.grch38_class as classed using (gene_id)
left join store.stability_headline as stability using (gene_id)
left join store.gene_prior(null) as prior using (gene_id)
left join store.recent_change as recent on recent.gene_key = gene.gene_key
left join store.default_finding as finding on finding.gene_id = gene.gene_id;

comment on view gene_summary is 'A gene of any loaded release, with the headline of each kind of evidence.';
comment on column gene_summary.gene_id is 'Ensembl id without its version.';
comment on column gene_summary.symbol is 'Its latest symbol; null for a gene without a name.';
comment on column gene_summary.biotype is 'Its latest known biotype.';
comment on column gene_summary.chrom is 'Chromosome, as GENCODE spells it.';
comment on column gene_summary.first_release is 'The first loaded release that holds it.';
comment on column gene_summary.last_release is 'The last loaded release that holds it.';
comment on column gene_summary.retired_in is 'The first release after that which covers it and lacks it.';
comment on column gene_summary.exonic_length is 'Its latest known exonic length, in bases.';
comment on column gene_summary.class is 'G1 to G4, as in gene_class.';
comment on column gene_summary.stability_ranking is 'The default ranking, as in the view stability_ranking.';
comment on column gene_summary.stability_rank is 'Its place there; 1 is the most stable. Null: not assessed.';
comment on column gene_summary.is_rank_duplicated is 'Whether that place rests on ranks that are also listed under another gene.';
comment on column gene_summary.rankings is 'Its place in each ranking that holds it, the default first, with the fields of gene_stability.';
comment on column gene_summary.de_prior is 'Its place in the default DE prior, a rank from 0 to 1: high means often a hit. Null: not assessed.';
comment on column gene_summary.de_hit_count is 'In how many of that prior''s hit lists it is.';
comment on column gene_summary.is_sex_linked is 'As in gene_de_prior, and null where de_prior is.';
comment on column gene_summary.largest_move is 'The largest share by which one step moved its length, from the release `first_recent_release` on.';
comment on column gene_summary.largest_count_move is 'The same for its forecast count, under the default pipeline. It stops at the threshold `largest_count_move`, which stands for any greater rise, or one from zero. Null: no such step has a forecast.';
comment on column gene_summary.is_steady is 'Whether it is current, and neither its lengths nor its forecast counts in those releases differ enough to matter (`major_change`). Null: not assessed.';
comment on column gene_summary.steady_since is 'The first of those releases that gives its length.';
comment on column gene_summary.shared_in is 'The release that its yield is judged in: the latest that can tell.';
comment on column gene_summary.shared_share is 'The share of its exonic bases there that are exonic in another gene on its strand. Null: not assessed.';
comment on column gene_summary.is_covered is 'Whether it is undercounted there: the default pipeline loses a share `lost_reads` of its reads, or more, to neighbours. Null: not assessed, as where only coding neighbours are known and they take less.';
comment on column gene_summary.changed_in is 'For a gene that is not is_steady, the release with the largest step.';
comment on column gene_summary.annotation_verdict is 'For counts from the default pipeline: retired, undercounted or counted. Null: not assessed.';
comment on column gene_summary.stability_verdict is 'reference, stable or variable, by its place in the default ranking (`reference_rank`, `stable_rank`). Null: not assessed.';
comment on column gene_summary.expression_third is 'low, medium or high: the third of that ranking''s genes in which its expression falls.';
comment on column gene_summary.prior_verdict is 'generic, common, surprising or not seen, as in gene_de_prior.verdict. Null: not assessed.';
comment on column gene_summary.read_yield is 'Its yield in that release, as in gene_yield.';
comment on column gene_summary.yield_scope is 'The kinds of gene that the release holds. Unless it is all, the yield is an upper bound.';
comment on column gene_summary.yield_neighbour_id is 'The neighbour that takes its reads there, as in gene_yield.';
comment on column gene_summary.yield_neighbour_symbol is 'That neighbour''s symbol; null if it has none, or the gene''s own.';
comment on column gene_summary.yield_neighbour_kind is 'What that neighbour is.';
comment on column gene_summary.is_length_unsettled is 'Whether its lengths from `first_recent_release` on differ enough to matter for FPKM and TPM. Null: not assessed.';
comment on column gene_summary.prior_name is 'The default prior, as in the view de_prior. gene_de_prior has the others.';
