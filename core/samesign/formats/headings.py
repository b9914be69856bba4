"""What the headings of columns mean, whatever their letter case and punctuation."""

import re
import unicodedata


def key(heading: str) -> str:
    """'Gene.Symbol', 'gene_symbol' and 'Gene symbol ' share one key."""
    if heading.isascii() and heading.isalnum():  # as most are, among the many names of a matrix's rows
        return heading.lower()
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def keys(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Where a table has several headings of one list, the earliest in the list is taken.
SYMBOL = keys(
    "genesymbol symbol approvedsymbol hgncsymbol mgisymbol hugosymbol genesymbols officialsymbol "
    "externalgenename geneshortname genename ilmngene geneassignment prgenesymbol featurename identifier"
)
GENE_ID = keys(
    "idref id probesetid probeid probeset probe geneid gene genes feature featureid trackingid targetid "
    "ensemblgeneid ensemblid ensembl genestableid entrezgeneid entrezid entrez entrezgene ncbigeneid "
    "geneids accession name names rownames"
)
ROW_NUMBER = ("", *keys("x unnamed0 index rank row no nr number rownumber"))
ABOUT_GENES = keys(
    "description genetitle genedescription chr chrom chromosome start end strand length genelength width "
    "effectivelength efflength biotype genebiotype genetype transcriptids gweight"
)
SAMPLE_ID = keys(
    "sample sampleid samplename samples id geoaccession accession gsm run name barcode array cell"
)
GROUP = keys("group groups condition class phenotype treatment status diagnosis disease tissue label")
IDENTIFYING = frozenset(SYMBOL + GENE_ID + SAMPLE_ID)
