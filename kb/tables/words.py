"""What genes, samples and columns are called in users' tables."""

import re
from collections.abc import Callable, Sequence

from genekb import prose
from genekb.errors import GenekbError

# A qPCR well that never crossed the threshold. A matrix holds it as an infinite Ct.
UNDETERMINED = frozenset(
    spell(word)
    for word in ("Undetermined", "Undet.", "No Ct", "No Cq")
    for spell in (str, str.lower, str.upper, str.capitalize)
)
MISSING = UNDETERMINED | {"", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
SUMMARY_ROWS = frozenset(
    {
        *(
            prefix + name  # HTSeq added the underscores in 0.5.4
            for name in ("no_feature", "ambiguous", "too_low_aqual", "not_aligned")
            for prefix in ("", "__")
        ),
        *("alignment_not_unique", "__alignment_not_unique", "total", "grand total"),
        *("n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous"),
    }
)

# Column names, matched against `key`.
GENE_HEADER = re.compile(
    r"(human|hugo|hgnc|ncbi|approved|official|external|associated)*"
    r"(genes?(stable)?(id|identifier|name|symbol|list)?s?(version)?|symbols?)"
    r"|hugo|hgnc(id)?|(ensembl|ensg|gencode|entrez)(gene)?(id)?s?(version)?|ensgene"
)
LABEL_HEADER = re.compile(
    r"x|v1|id|names?|idref|rownames?|index|unnamed0|(feature|target|probe|probeset)(id|name)?s?"
    r"|(transcript|tracking)id|detector|assay|hybridizationref"
)
SAMPLE_HEADER = re.compile(
    r"(sample|run|patient|subject|case|cell|cellline|library|specimen|model|depmap)"
    r"(id|name|barcode|accession)?s?|barcode|geoaccession"
)
ANNOTATION_HEADER = re.compile(
    r"(gene|transcript|exon|exonic|effective|eff|feature)?"
    r"(length|len|width|start|end|stop|strand|version|description|biotype|type)(bp)?"
    r"|chr|chrom|chromosome(name)?|seqnames?|(start|end)position|gc(content)?|transcriptids?"
)
DE_STATISTIC = re.compile(r"(avg)?log2?(fc|foldchange)|(adj)?pval(ue)?(adj)?|padj|fdr")
_LIST_WORDS = re.compile(
    r"\b(genes?|symbols?|lists?|signatures?|markers?|hits|essentials?|targets?|panel|degs"
    r"|candidates?|(up|down)(regulated)?|housekeep\w+|id|names?|identifiers?)\b"
)
_PUNCTUATION = re.compile(r"[\W_]+")

ENSEMBL_GENE = re.compile(r"ENS[A-Z]*GR?\d{10}", re.IGNORECASE)
HGNC_ID = re.compile(r"HGNC:\d+$", re.IGNORECASE)
TRANSCRIPT = re.compile(r"ENS[A-Z]*T\d{11}|[NX][MR]_\d+", re.IGNORECASE)
_SYMBOL = re.compile(r"[A-Z][A-Z0-9]{0,11}([-.][A-Z0-9]{1,9}){0,3}@?( \(\d+\))?", re.IGNORECASE)
_DATE = re.compile(
    r"\d\d?(-|\. ?)[A-Z]{3,4}(-\d+)?|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}", re.IGNORECASE
)
NOT_A_GENE = re.compile(
    r"(GSM|[SED]R[RXS]|SAMN)\d{4}|(TCGA|GTEX|ACH)[-.]|(sample|patient|rep|chr)[-.]?(\d|[XYM]$)"
    r"|(TRUE|FALSE|YES|NO|UP|DOWN|MALE|FEMALE)$",
    re.IGNORECASE,
)
# Common genes and large families: nobody gives these names to samples.
LANDMARK = re.compile(
    r"(A1BG|A2M|ACTB|B2M|GAPDH?|GUSB|HPRT1|PPIA|TBP|UBC|TP53|EGFR|MYC|KRAS|PTEN|BRCA[12]|ESR1"
    r"|ERBB2|MKI67|TNF|XIST|HMBS|PGK1|PUM1|RPLP0|SDHA|TFRC|YWHAZ"
    r"|(ABC[A-G]|ADAM|CCL|COL|CXCL|CYP|HOX[A-D]|IL|KRT|MMP|RP[LS]|SLC|TMEM|ZNF)\d+[A-Z]?\d*)$",
    re.IGNORECASE,
)


def key(name: str) -> str:
    """A column name without its letter case and punctuation."""
    return _PUNCTUATION.sub("", name.casefold())


def is_symbol(cell: str) -> bool:
    """Whether a cell is spelled like a gene symbol in any letter case, or one turned to a date."""
    return bool(_SYMBOL.fullmatch(cell) or _DATE.fullmatch(cell)) and not NOT_A_GENE.match(cell)


def is_gene(cell: str) -> bool:
    """Whether a cell is an id, or a symbol that could not be taken for an ordinary word."""
    if ENSEMBL_GENE.search(cell) or HGNC_ID.match(cell) or TRANSCRIPT.match(cell):
        return True
    return is_symbol(cell) and bool(
        cell.isupper() or re.search(r"\d", cell) or LANDMARK.match(cell)
    )


def are_genes(cells: Sequence[str], least: float) -> bool:
    """Whether a share of cells are genes. A famous one vouches for symbols in small letters."""
    test = is_symbol if any(map(LANDMARK.match, cells)) else is_gene
    return max(share(test, cells), share(is_gene, cells)) >= least


def is_header_word(cell: str) -> bool:
    return any(
        words.fullmatch(key(cell)) for words in (GENE_HEADER, LABEL_HEADER, SAMPLE_HEADER)
    ) and not re.fullmatch(r"GENE_?S|IDS", cell)


def is_list_title(cell: str) -> bool:
    """Whether a cell speaks about genes ("Upregulated", "my_genes") instead of naming one."""
    spaced = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", cell)
    return bool(_LIST_WORDS.search(spaced.casefold()))


def is_phrase(cell: str) -> bool:
    """Whether a cell is several words, and not genes or a gene with a note."""
    first = re.split(r"[\s,;]", cell)[0]
    return " " in cell and (is_list_title(cell) or not (is_gene(first) or is_gene(cell)))


def spelled_alike(names: list[str | None]) -> list[str | None]:
    """Each name as it is first written: plates are typed as GAPDH one day and Gapdh the next."""
    first: dict[str, str] = {}
    spellings = {
        name: first.setdefault(name.upper(), name) for name in dict.fromkeys(names) if name
    }
    return [name and spellings[name] for name in names]


def share(test: Callable[[str], object], cells: Sequence[str]) -> float:
    """The fraction of cells that pass a test; 0 of none."""
    return sum(bool(test(cell)) for cell in cells) / max(len(cells), 1)


def listing(names: Sequence[str], most: int = 12) -> str:
    """Users' own text in a message: quoted, so that stray spaces show, and cut short."""
    return prose.series((repr(name[:60]) for name in names), most)


def pick_position(names: Sequence[str], choice: str | int, owner: str, noun: str) -> int:
    """Where a user's choice is among names: by name in any letter case, else counting from 1."""
    if isinstance(choice, str):
        for spell in (str.strip, key):
            found = [i for i, name in enumerate(names) if spell(name) == spell(choice)]
            if len(found) == 1:
                return found[0]
            if found:
                positions = " and ".join(str(i + 1) for i in found)
                raise GenekbError(
                    f"{owner} has more than one {noun} {choice!r}. Choose by position: {positions}."
                )
    if str(choice).isdecimal() and 1 <= int(choice) <= len(names):
        return int(choice) - 1
    raise GenekbError(f"{owner} has no {noun} {choice!r}. Its {noun}s are {listing(names)}.")
