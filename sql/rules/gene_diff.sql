-- The rows of annotation_diff. `forecasts` names a relation like store.count_change: a caller that
-- knows its forecast is stored need not wait for the planning of one. `levels` names one like
-- store.typical_reads. Null `gene_keys` are all genes.
create or replace macro store.gene_diff(
    old_name, new_name, counting, by_length, tolerance, unit, gene_keys, forecasts, levels
) as table
with recopied as (
    select old_copy.gene_key
    from store.par_copy as old_copy
    join store.par_copy as new_copy using (gene_key)
    where old_copy.release = old_name and new_copy.release = new_name
        and old_copy.copy_id != new_copy.copy_id
),

-- Materialized, or planning would copy each of its rules into every mention below.
measured as materialized (
    select
        compared.*,
        by_length as is_by_length,
        -- status_changed is known exactly where all of a gene's neighbours are.
        case when status_changed is not null and exists (from query_table(forecasts))
            then coalesce(forecast.count_factor, 1) end as count_factor,
        case when status_changed is not null then neighbour_key end as neighbour_key,
        case when status_changed is not null then neighbour_kind end as neighbour_kind,
        case when status_changed is not null then cause end as cause
    from store.comparison(
        [{old_release: old_name, new_release: new_name}], counting, tolerance, false,
        gene_keys := gene_keys
    ) as compared
    left join query_table(forecasts) as forecast using (gene_key)
),

judged as (
    select
        *,
        store.fpkm_factor(count_factor, old_length, new_length, by_length := is_by_length) as fpkm_factor,
        store.factor_moved(count_factor, tolerance) as count_changed,
        nullif(concat_ws(
            ', ',
            nullif(presence, 'kept'),
            case when length_changed then 'length' end,
            case when overlap_changed then 'overlap' end,
            case when count_changed then 'count' end,
            case when renamed then 'renamed' end,
            case when retyped then 'retyped' end
        ), '') as real_change,
        nullif(concat_ws(
            ', ',
            case when not renamed and old_symbol is distinct from new_symbol
                then 'placeholder name' end,
            case when not retyped and old_biotype != new_biotype then 'biotype name' end,
            case when gene_key in (select gene_key from recopied) then 'chrY copy id' end
        ), '') as relabelled,
        count_changed and store.is_major(count_factor) as count_moves,
        store.factor_moved(fpkm_factor, tolerance) and store.is_major(fpkm_factor) as fpkm_moves,
        -- With no forecast, a neighbour that came or went with this much of the gene stands in for it.
        coalesce(count_moves, overlap_share > store.threshold('major_change'), false) as loses_reads,
        coalesce(presence = 'retired' or retyped, false) as is_redefined,
        case
            when store.is_fpkm(unit) or count_factor is null then coalesce(fpkm_factor, count_factor)
            else count_factor
        end as factor,
        -- In doublings. With no forecast, sharing half of the bases weighs as a halved count.
        greatest(
            abs(log2(greatest(factor, 1e-9))),
            case when count_factor is null and overlap_changed
                then -log2(greatest(1 - overlap_share, 1 / 16)) end
        ) as effect
    from measured
)

select
    gene.gene_id,
    coalesce(new_symbol, old_symbol, gene.symbol) as symbol,
    judged.biotype,
    case
        when real_change is not null then real_change
        when length_changed is null then 'not assessed'
        -- Coding genes are only half of the neighbours that come and go.
        when overlap_changed is null or 'coding' in (old_scope, new_scope) then 'same length'
        else 'unchanged'
    end as change,
    old_length,
    new_length,
    gained_partners,
    lost_partners,
    count_factor,
    fpkm_factor,
    neighbour.gene_id as neighbour_id,
    -- A neighbour that bears the gene's own symbol goes by its id.
    nullif(coalesce(neighbour_then.symbol, neighbour.symbol), coalesce(new_symbol, old_symbol, gene.symbol))
        as neighbour_symbol,
    real_change is not null as is_changed,
    loses_reads or fpkm_moves is true or is_redefined as is_major,
    presence,
    length_changed,
    overlap_changed,
    count_changed,
    overlap_share,
    renamed,
    retyped,
    relabelled,
    old_symbol,
    new_symbol,
    old_biotype,
    new_biotype,
    judged.chrom,
    neighbour_kind,
    cause,
    count_moves,
    fpkm_moves,
    loses_reads or store.is_fpkm(unit) and fpkm_moves is true or is_redefined as is_flagged,
    -- First come the expressed, named coding genes whose values move, by their fold change (up to
    -- eightfold) times the logarithm of their reads. A rise from zero tells least.
    row_number() over (
        order by
            is_major desc,
            is_changed desc,
            is_flagged or count_factor is null desc,
            not is_redefined and coalesce(isfinite(factor), true) desc,
            coalesce(was_coding or judged.is_coding, false) desc,
            not store.is_placeholder(coalesce(new_symbol, old_symbol, gene.symbol)) desc,
            is_expressed is true desc,
            case when is_expressed then ln(1 + reads) * least(effect, 3) end desc,
            presence = 'retired' desc,
            effect desc,
            gene.gene_id
    ) as priority
from judged
join store.latest_gene as gene using (gene_key)
left join query_table(levels) as levels on levels.gene_id = gene.gene_id
left join store.latest_gene as neighbour on neighbour.gene_key = judged.neighbour_key
left join (from store.release_gene where release = new_name) as neighbour_then
    on neighbour_then.gene_key = judged.neighbour_key;
