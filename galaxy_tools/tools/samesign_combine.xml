<tool id="samesign_combine" name="samesign combine" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>runs a classical meta-analysis of expression studies</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3223"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@SAMESIGN@ combine
--method $how.method
#if $how.method == 'random-effects'
    --estimator $how.estimator
#elif $how.method == 'rop'
    --rank '$how.rank'
#elif $how.method == 'metama'
    --variant $how.variant
#elif $how.method == 'xde'
    --iterations $how.iterations
#elif $how.method == 'gsa-fisher'
    --gene-sets '$how.gene_sets'
    --permutations $how.permutations
    --min-set-size $how.min_set_size
    --max-set-size $how.max_set_size
#end if
--fdr $fdr
--test $advanced.test
--min-measured '$advanced.min_measured'
$advanced.keep_all
@COMMON_OPTIONS@
@DOWNSTREAM@
    ]]></command>
    <expand macro="environment"/>
    <expand macro="configfiles"/>
    <inputs>
        <expand macro="studies_or_zscores"/>
        <conditional name="how">
            <param argument="--method" type="select" label="Method" help="None of these tests replication: one strong study can carry a gene">
                <option value="random-effects" selected="true">Random effects</option>
                <option value="fixed-effects">Fixed effects</option>
                <option value="fisher">Fisher</option>
                <option value="stouffer">Stouffer</option>
                <option value="max-p">Largest p-value</option>
                <option value="rop">r-th ordered p-value</option>
                <option value="metama">metaMA (needs samples)</option>
                <option value="xde">XDE (needs samples)</option>
                <option value="gsa-fisher">Gene sets by GSA and Fisher (needs samples)</option>
            </param>
            <when value="random-effects">
                <param argument="--estimator" type="select" label="Estimator of the variance between studies">
                    <option value="dl" selected="true">DerSimonian-Laird</option>
                    <option value="reml">REML</option>
                </param>
            </when>
            <when value="fixed-effects"/>
            <when value="fisher"/>
            <when value="stouffer"/>
            <when value="max-p"/>
            <when value="rop">
                <param argument="--rank" type="text" value="most" label="r" help="A number, 'all', or 'most' for just over half the studies">
                    <validator type="regex" message="Give most, all, or a number from 1 to 100">^(most|all|[1-9][0-9]?|100)$</validator>
                </param>
            </when>
            <when value="metama">
                <param argument="--variant" type="select" label="What to combine">
                    <option value="effect-size" selected="true">Effect sizes</option>
                    <option value="p-value">P-values</option>
                </param>
            </when>
            <when value="xde">
                <param argument="--iterations" type="integer" value="1500" min="30" max="1000000" label="Length of the chain" help="The first third is burn-in"/>
            </when>
            <when value="gsa-fisher">
                <expand macro="gene_sets" optional="false"/>
                <param argument="--permutations" type="integer" value="1000" min="10" max="1000000" label="Shuffles of each study's labels"/>
                <param argument="--min-set-size" type="integer" value="15" min="1" max="100000" label="Fewest genes that a set may list"/>
                <param argument="--max-set-size" type="integer" value="500" min="1" max="100000" label="Most genes that a set may list"/>
            </when>
        </conditional>
        <expand macro="fdr"/>
        <expand macro="extras">
            <option value="volcano">Table for Volcano Plot (fixed and random effects only)</option>
            <option value="ranks">Ranked genes for fgsea (not for gene sets)</option>
        </expand>
        <expand macro="advanced">
            <expand macro="test_option"/>
            <expand macro="min_measured"/>
            <param argument="--keep-all" type="boolean" truevalue="--keep-all" falsevalue="" checked="false" label="Pool a study even if it is reversed" help="It then cancels the others' changes"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="combined" label="Results"/>
        <expand macro="downstream_table" name="volcano" label="For Volcano Plot" when="how['method'] in ('fixed-effects', 'random-effects')"/>
        <expand macro="downstream_table" name="ranks" label="For fgsea" when="how['method'] != 'gsa-fisher'"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="test_collection">
                <expand macro="test_groups"/>
            </expand>
            <conditional name="how">
                <param name="method" value="random-effects"/>
                <param name="estimator" value="reml"/>
            </conditional>
            <param name="extras" value="volcano,ranks"/>
            <output name="combined">
                <assert_contents>
                    <expand macro="planted_genes_are_called"/>
                </assert_contents>
            </output>
            <output name="volcano">
                <assert_contents>
                    <has_line_matching expression="gene\teffect\tp\tfdr"/>
                    <has_line_matching expression="UP\d+\t[12]\..*" n="30"/>
                </assert_contents>
            </output>
            <output name="ranks">
                <assert_contents>
                    <has_line_matching expression="DOWN\d+\t-[\d.]+" n="30"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <expand macro="test_zscores"/>
            <conditional name="how">
                <param name="method" value="rop"/>
                <param name="rank" value="all"/>
            </conditional>
            <param name="extras" value="volcano,ranks"/>
            <output name="combined">
                <assert_contents>
                    <expand macro="planted_genes_are_called"/>
                </assert_contents>
            </output>
            <output name="ranks">
                <assert_contents>
                    <has_line_matching expression="DOWN\d+\t-[\d.]+" n="30"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="shared samples cannot be noticed"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Combines the studies by one of the usual methods, for comparison with *samesign concord*, or for a few chosen genes.
**None of them tests replication**: a call means that the average effect is not zero, or that the gene changes in at
least one study. The job's message says what the method tests.

@HELP_STUDIES@

**Example**

Random effects on three studies might give::

    gene     call  fdr      effect  i2
    UP01     up    1e-40    2.0     0
    PART01   none  0.09     1.3     96

UP01 has one effect in all studies. PART01 differs between them, as its I² of 96% shows.

**Outputs**

Results
    One row per gene or set, best first, with its call, p-value and FDR, and the method's own statistics.
For Volcano Plot
    Choose column 1 for labels, 2 for the log fold change, 3 for the P value and 4 for the FDR.
For fgsea
    Each gene's pooled z-score. For XDE it is ``score_up`` less ``score_down``, and for the other methods without a
    z-score it is -log10 p, with the gene's sign.

@HELP_REPORT@
    ]]></help>
    <citations>
        <expand macro="cite_metama_and_xde"/>
    </citations>
</tool>
