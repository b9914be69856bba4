<tool id="samesign_merge" name="samesign merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>puts the samples of several studies on one scale</description>
    <macros>
        <import>macros.xml</import>
        <xml name="centre">
            <param argument="--centre" type="select" label="Each study's zero" help="Controls suit studies whose mixes of samples differ. They need a case and a control group">
                <option value="auto" selected="true">Automatic</option>
                <option value="mean">The mean of its samples</option>
                <option value="controls">The mean of its controls</option>
            </param>
        </xml>
    </macros>
    <expand macro="edam" operation="operation_3435"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@SAMESIGN@ merge
#if $how.method == 'onto'
    --onto '$how.onto'
#else
    --method $how.method
#end if
#if $how.method in ('bpm', 'standardize')
    --centre $how.centre
#elif $how.method == 'combat'
    $how.protect_groups
#end if
--format $format
--fdr $advanced.fdr
@SAMPLER_OPTIONS@
@COMMON_OPTIONS@
@DOWNSTREAM@
## Without groups there is nothing to test.
&& touch results/tests.tsv
    ]]></command>
    <expand macro="environment"/>
    <expand macro="configfiles"/>
    <inputs>
        <expand macro="studies" purpose="merge" fewest="1"/>
        <conditional name="how">
            <param argument="--method" type="select" label="Method">
                <option value="bpm" selected="true">Bayesian biclustering</option>
                <option value="combat">ComBat</option>
                <option value="xpn">XPN</option>
                <option value="gmm-ig">GMM-IG</option>
                <option value="standardize">Standardise each gene in each study</option>
                <option value="onto">Put the studies on the scale of an earlier merge</option>
            </param>
            <when value="bpm">
                <expand macro="centre"/>
            </when>
            <when value="combat">
                <param argument="--protect-groups" type="boolean" truevalue="--protect-groups" falsevalue="" checked="false" label="Give ComBat the groups as a covariate" help="The matrix then holds the labels, and flatters a classifier"/>
            </when>
            <when value="xpn"/>
            <when value="gmm-ig"/>
            <when value="standardize">
                <expand macro="centre"/>
            </when>
            <when value="onto">
                <param argument="--onto" type="data" format="npz" label="Saved merge" help="An output of this tool"/>
            </when>
        </conditional>
        <param argument="--format" type="select" label="Format of the merged matrix">
            <option value="tsv" selected="true">Tabular</option>
            <option value="gct">Tabular and GCT</option>
            <option value="h5ad">Tabular and AnnData (h5ad)</option>
        </param>
        <expand macro="extras">
            <option value="model">Saved merge, to add studies later</option>
            <option value="volcano">Table for Volcano Plot (two groups only)</option>
            <option value="ranks">Ranked genes for fgsea (two groups only)</option>
        </expand>
        <expand macro="advanced">
            <expand macro="fdr" help="Of the test between the groups"/>
            <expand macro="sampler"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="merged" label="Matrix"/>
        <expand macro="table" name="merged_samples" label="Samples"/>
        <expand macro="table" name="tests" label="Tests between groups"/>
        <data name="gct" format="tabular" from_work_dir="results/merged.gct" label="${tool.name} on ${on_string}: Matrix (GCT)">
            <filter>format == 'gct'</filter>
        </data>
        <data name="h5ad" format="h5ad" from_work_dir="results/merged.h5ad" label="${tool.name} on ${on_string}: Matrix (AnnData)">
            <filter>format == 'h5ad'</filter>
        </data>
        <data name="model" format="npz" from_work_dir="results/merge_model.npz" label="${tool.name} on ${on_string}: Saved merge">
            <filter>extras and 'model' in extras and how['method'] != 'onto'</filter>
        </data>
        <expand macro="downstream_table" name="volcano" label="For Volcano Plot"/>
        <expand macro="downstream_table" name="ranks" label="For fgsea"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <expand macro="test_collection">
                <expand macro="test_groups"/>
            </expand>
            <conditional name="how">
                <param name="method" value="combat"/>
            </conditional>
            <param name="format" value="h5ad"/>
            <param name="extras" value="model,volcano"/>
            <output name="merged">
                <assert_contents>
                    <has_n_columns n="45"/>
                    <has_n_lines n="401"/>
                </assert_contents>
            </output>
            <output name="merged_samples">
                <assert_contents>
                    <has_line_matching expression="arrays_1\tarrays\ttumour"/>
                    <has_line_matching expression="rna_seq_20\trna_seq\tnormal"/>
                </assert_contents>
            </output>
            <output name="tests">
                <assert_contents>
                    <expand macro="planted_genes_are_called"/>
                </assert_contents>
            </output>
            <output name="h5ad" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs/study,obs/group"/>
                </assert_contents>
            </output>
            <output name="volcano">
                <assert_contents>
                    <has_line_matching expression="DOWN\d+\t-.*" n="30"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the matrices of several platforms into one that can be tested, clustered or used to train a classifier. The
default is the Bayesian biclustering of Tsiliki et al. (2014), which needs no groups. *samesign evaluate* shows which
method serves your studies best.

@HELP_MATRICES@

**Example**

An array study of 24 samples and an RNA-seq study of 20 become one matrix of their common genes::

    gene    arrays_1  arrays_2  ...  rna_seq_1  rna_seq_2
    UP01    1.1       0.8            0.9        1.2
    DOWN01  -0.9      -1.2           -1.0       -0.7

To add a study later without changing these values, keep the *Saved merge* output, and choose the last method.

**Outputs**

Matrix
    Genes by samples. For heatmap2, keep some genes first: it labels and clusters every row.
Samples
    Each column's study and group.
Tests between groups
    Welch's test or ANOVA, stratified by study. It is empty if the samples have no groups. Name a case and a control
    group to fix what "up" means.
Tables
    They include the biclusters, their genes and samples, the probability matrices and the sampler's convergence.
For Volcano Plot
    Choose column 1 for labels, 2 for the log fold change, 3 for the P value and 4 for the FDR.
For fgsea
    Each gene's t statistic. This table and the last are empty unless there are two groups.

@HELP_REPORT@
    ]]></help>
    <expand macro="cite_tsiliki"/>
</tool>
