<tool id="samesign_concord" name="samesign concord" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the genes and pathways that move the same way in every study</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3223"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@SAMESIGN@ concord
@CALLING_OPTIONS@
--min-effect $min_effect
--model $advanced.model
#if $advanced.compare_with
    --model $advanced.compare_with
#end if
$advanced.estimate_null_width
#if $advanced.highlight
    --highlight=${shlex.quote(str($advanced.highlight))}
#end if
@COMMON_OPTIONS@
@DOWNSTREAM@
    ]]></command>
    <expand macro="environment"/>
    <expand macro="configfiles"/>
    <inputs>
        <expand macro="studies_or_zscores"/>
        <expand macro="calling"/>
        <param argument="--min-effect" type="float" value="0" min="0" max="100" label="Smallest pooled log2 fold change to call" help="It only removes calls"/>
        <expand macro="extras">
            <option value="volcano">Table for Volcano Plot</option>
            <option value="ranks">Ranked genes for fgsea</option>
            <option value="heatmap">Top genes for heatmap2</option>
        </expand>
        <expand macro="advanced">
            <param argument="--model" type="select" label="Model that makes the calls" help="Lai's models are for reproducing the paper. Their calls may hold more false ones than stated">
                <expand macro="models" default="true"/>
            </param>
            <param name="compare_with" type="select" multiple="true" optional="true" label="Models to compare it with">
                <expand macro="models" default="false"/>
            </param>
            <expand macro="advanced_calling"/>
            <param argument="--estimate-null-width" type="boolean" truevalue="--estimate-null-width" falsevalue="" checked="false" label="Widen each study's null, for hidden batch effects" help="It costs true findings"/>
            <expand macro="text" argument="--highlight" label="Gene set to mark in the figures" help="By default the best one"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="genes" label="Genes"/>
        <data name="sets" format="tabular" from_work_dir="results/gene_sets.tsv" label="${tool.name} on ${on_string}: Gene sets">
            <filter>gene_sets</filter>
        </data>
        <expand macro="table" name="agreement" label="Agreement of the studies"/>
        <expand macro="downstream_table" name="volcano" label="For Volcano Plot"/>
        <expand macro="downstream_table" name="ranks" label="For fgsea"/>
        <expand macro="downstream_table" name="heatmap" label="For heatmap2"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <!-- A matrix with a hostile name, counts, and the tables of limma, edgeR and a reversed DESeq2. -->
        <test expect_num_outputs="9">
            <conditional name="studies">
                <param name="source" value="repeat"/>
                <repeat name="each">
                    <conditional name="input">
                        <param name="kind" value="matrix"/>
                        <param name="data" value="arrays.tsv"/>
                        <param name="samples" value="arrays.samples.tsv"/>
                        <expand macro="test_groups"/>
                    </conditional>
                    <param name="study" value="#1 O'Neil; $(echo x) &amp; &lt;b&gt;é"/>
                </repeat>
                <repeat name="each">
                    <conditional name="input">
                        <param name="kind" value="matrix"/>
                        <param name="data" value="rna_seq.tsv"/>
                        <param name="samples" value="rna_seq.samples.tsv"/>
                        <expand macro="test_groups"/>
                    </conditional>
                </repeat>
                <expand macro="test_results" name="limma" positive="tumour"/>
                <expand macro="test_results" name="edger" positive="tumour"/>
                <expand macro="test_results" name="deseq2" positive="normal"/>
            </conditional>
            <param name="gene_sets" value="pathways.gmt"/>
            <param name="extras" value="report,figures,svg,volcano,ranks,heatmap"/>
            <output name="genes">
                <assert_contents>
                    <expand macro="planted_genes_are_called"/>
                    <has_line_matching expression="PART\d+\tnone\t.*" min="16"/>
                    <has_text text="z_in_#1 O'Neil; $(echo x) &amp; &lt;b&gt;é"/>
                </assert_contents>
            </output>
            <output name="sets">
                <assert_contents>
                    <has_line_matching expression="RISING\t20\tup\t.*"/>
                    <has_line_matching expression="FALLING\t20\tdown\t.*"/>
                    <has_line_matching expression="RANDOM\d\t20\tnone\t.*" n="8"/>
                </assert_contents>
            </output>
            <output name="agreement">
                <assert_contents>
                    <has_line_matching expression="(limma|edger|deseq2)\tagrees\t.*" n="3"/>
                </assert_contents>
            </output>
            <output name="volcano">
                <assert_contents>
                    <has_n_columns n="4"/>
                    <has_line_matching expression="DOWN\d+\t-[12]\..*" n="30"/>
                </assert_contents>
            </output>
            <output name="ranks">
                <assert_contents>
                    <has_n_columns n="2"/>
                    <has_line_matching expression="DOWN\d+\t-(0\.9|1\.0).*" min="28"/>
                </assert_contents>
            </output>
            <output name="heatmap">
                <assert_contents>
                    <has_n_columns n="6"/>
                    <has_line_matching expression="(UP|DOWN)\d+(\t-?[\d.]+){5}" n="50"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="RISING"/>
                    <not_has_text text="&lt;b&gt;é"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list">
                <expand macro="is_figure" name="top_genes"/>
            </output_collection>
            <output_collection name="svg" type="list">
                <element name="top_genes" ftype="svg">
                    <assert_contents>
                        <has_text text="edger&lt;/text&gt;"/>
                    </assert_contents>
                </element>
            </output_collection>
            <assert_stdout>
                <has_text_matching expression="^At 5% FDR, .* in all 5 studies\. .*\n"/>
            </assert_stdout>
            <assert_stderr>
                <not_has_text text="dataset_"/>
            </assert_stderr>
        </test>
        <!-- A collection of results, one of them left out by a hostile name, under Lai's models. -->
        <test expect_num_outputs="3">
            <conditional name="studies">
                <param name="source" value="results"/>
                <param name="data">
                    <collection type="list">
                        <element name="limma-voom_tumour-normal" value="limma.tsv"/>
                        <element name="it's $(echo x); *" value="deseq2.tsv"/>
                        <element name="edgeR `tumour` normal" value="edger.tsv"/>
                    </collection>
                </param>
                <param name="case" value="tumour"/>
                <param name="control" value="normal"/>
                <param name="positive" value="tumour"/>
            </conditional>
            <param name="extras" value="tables"/>
            <section name="advanced">
                <param name="model" value="general"/>
                <param name="compare_with" value="exchangeable,multiset"/>
                <repeat name="leave_out">
                    <param name="without" value="it's $(echo x); *"/>
                </repeat>
            </section>
            <output name="genes">
                <assert_contents>
                    <expand macro="planted_genes_are_called"/>
                    <has_line_matching expression="gene\t.*\tz_in_limma-voom_tumour-normal\tz_in_edgeR `tumour` normal"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list">
                <element name="models">
                    <assert_contents>
                        <has_line_matching expression="(general|exchangeable|multiset)\t.*" n="3"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Calls the genes and pathways that truly change, in one direction, in every study, at a false discovery rate that you
choose. A strong result in some studies cannot make up for none in another. It also judges each study, and names one
that has no signal or is reversed.

@HELP_STUDIES@

Or give the outputs of *samesign zscores*, as datasets or as a collection. Those hold no samples, so the model cannot
use co-expression, and as a rule calls fewer genes.

**Example**

Three studies of tumour against normal, with case ``tumour`` and control ``normal``, give genes such as::

    gene     call  score_up  score_down  replicated_in  effect
    UP01     up    1.00      0.00        3              2.0
    DOWN01   down  0.00      1.00        3              -2.1
    PART01   none  0.02      0.00        2              1.3

UP01 is about four times as high in tumours, in all three studies. PART01 rises in only two, so it is not called;
it would be with 2 studies required.

**Outputs**

Genes
    Best first. ``score_up`` is the probability that the gene is up in the studies required, and ``fdr_up`` the false
    discovery rate of the list down to it. ``effect`` is the pooled log2 fold change.
Gene sets
    The call, scores and leading genes of each set, and its result in each study.
Agreement of the studies
    Each study's verdict: agrees, weak, no signal, reversed or differs.
For Volcano Plot
    Choose column 1 for labels, 2 for the log fold change, 3 for the P value and 4 for the FDR. The model gives no
    p-values, so column 3 is the FDR: label the y axis so. Column 4 is 1 for genes that are not called, which keeps
    them grey. It has no rows if the studies are bare z-scores, which have no effects.
For fgsea
    Each gene's ``score_up`` less its ``score_down``.
For heatmap2
    The z-scores of the best 50 genes that every study measured. Choose no transformation, and blue to white to red.

@HELP_REPORT@
    ]]></help>
    <expand macro="cite_lai"/>
</tool>
