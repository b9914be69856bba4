<macros>
    <import>studies.xml</import>
    <import>test_macros.xml</import>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.0</token>

    <xml name="edam" tokens="operation">
        <edam_topics>
            <edam_topic>topic_0203</edam_topic>
            <edam_topic>topic_3308</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">samesign</requirement>
        </requirements>
        <required_files>
            <include path="run_samesign.py"/>
            <include path="downstream.py"/>
        </required_files>
        <version_command>samesign --version</version_command>
    </xml>
    <xml name="environment">
        <environment_variables>
            <!-- Each job has a new home folder, so matplotlib would index the system's fonts every time. -->
            <environment_variable name="MPL_IGNORE_SYSTEM_FONTS">1</environment_variable>
        </environment_variables>
    </xml>

    <!-- Pieces of commands -->
    <token name="@SAMESIGN@"><![CDATA[#import shlex
python '$__tool_directory__/run_samesign.py' '$form']]></token>
    <token name="@COMMON_OPTIONS@"><![CDATA[
#for $left_out in $advanced.leave_out
    --without=${shlex.quote(str($left_out.without))}
#end for
--seed $advanced.seed
--threads "\${GALAXY_SLOTS:-1}"
    ]]></token>
    <token name="@CALLING_OPTIONS@"><![CDATA[
--fdr $fdr
--min-studies '$min_studies'
#if $gene_sets
    --gene-sets '$gene_sets'
#end if
--test $advanced.test
--min-measured '$advanced.min_measured'
--min-set-size $advanced.min_set_size
$advanced.keep_all
    ]]></token>
    <token name="@SAMPLER_OPTIONS@"><![CDATA[
--bootstraps $advanced.bootstraps
--sweeps $advanced.sweeps
--max-clusters $advanced.max_clusters
$advanced.keep_all
    ]]></token>
    <!-- An output that its filter removed is not defined. -->
    <token name="@DOWNSTREAM@"><![CDATA[
#for $table in ('volcano', 'ranks', 'heatmap')
    #if $getVar($table, None)
        --also=$table
    #end if
#end for
    ]]></token>

    <!-- Options -->
    <xml name="fdr" token_help="The expected share of false calls">
        <param argument="--fdr" type="float" value="0.05" min="1e-09" max="0.5" label="False discovery rate" help="@HELP@"/>
    </xml>
    <xml name="test_option">
        <param argument="--test" type="select" label="Each study's test" help="Counts get TMM and voom first. Tables of results and z-scores are used as they are">
            <option value="moderated" selected="true">Moderated t, as in limma</option>
            <option value="student">Student's t</option>
            <option value="welch">Welch's t</option>
            <option value="wilcoxon">Wilcoxon</option>
            <option value="ordered">Order-restricted, for ordered groups</option>
        </param>
    </xml>
    <xml name="min_measured">
        <param argument="--min-measured" type="text" value="most" label="Studies that must have measured a gene" help="A number, 'all', or 'most' for more than half">
            <validator type="regex" message="Give most, all, or a number from 2 to 100">^(most|all|[2-9]|[1-9][0-9]|100)$</validator>
        </param>
    </xml>
    <xml name="gene_sets" token_optional="true">
        <param argument="--gene-sets" type="data" format="@TABLE_FORMATS@" optional="@OPTIONAL@" label="Gene sets" help="Pathways to score: a GMT, GMX or GRP file"/>
    </xml>
    <xml name="calling">
        <expand macro="fdr" help="The expected share of false calls, in each direction"/>
        <param argument="--min-studies" type="text" value="all" label="Studies in which a gene must move the same way" help="A number, or 'all'">
            <validator type="regex" message="Give all, or a number from 1 to 100">^(all|[1-9][0-9]?|100)$</validator>
        </param>
        <expand macro="gene_sets"/>
    </xml>
    <xml name="advanced_calling">
        <expand macro="test_option"/>
        <expand macro="min_measured"/>
        <param argument="--min-set-size" type="integer" value="3" min="1" max="10000" label="Fewest scored genes in a gene set"/>
        <param argument="--keep-all" type="boolean" truevalue="--keep-all" falsevalue="" checked="false" label="Count a study even if it has no signal, is reversed or seems to share controls" help="The false discovery rate may then not hold"/>
    </xml>
    <xml name="models" tokens="default">
        <option value="tiered" selected="@DEFAULT@">Tiered (recommended)</option>
        <option value="exchangeable">Exchangeable (Lai et al. 2017)</option>
        <option value="multiset">Multiset (Lai et al. 2017)</option>
        <option value="autoregressive">Autoregressive (Lai et al. 2017)</option>
        <option value="general">General (Lai et al. 2017)</option>
    </xml>
    <xml name="sampler">
        <param argument="--bootstraps" type="integer" value="100" min="2" max="10000" label="Bootstrap samples of the biclustering"/>
        <param argument="--sweeps" type="integer" value="100" min="8" max="100000" label="Sweeps of each of its two chains"/>
        <param argument="--max-clusters" type="integer" value="40" min="1" max="500" label="Most clusters of genes that it may form" help="Its time grows with them"/>
        <param argument="--keep-all" type="boolean" truevalue="--keep-all" falsevalue="" checked="false" label="Merge a study even if it is reversed or holds one group only" help="Real differences may then be erased"/>
    </xml>
    <xml name="advanced">
        <section name="advanced" title="Advanced options">
            <yield/>
            <repeat name="leave_out" title="Study to leave out">
                <expand macro="text" argument="--without" label="Its name" optional="false"/>
            </repeat>
            <param argument="--seed" type="integer" value="0" min="0" max="4294967295" label="Seed of everything random"/>
        </section>
    </xml>

    <!-- Outputs -->
    <xml name="extras">
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Further outputs">
            <option value="report" selected="true">Report (HTML)</option>
            <option value="figures" selected="true">Figures (PNG)</option>
            <option value="svg">Figures with editable text (SVG)</option>
            <yield/>
            <option value="tables">Every table, as a collection</option>
            <option value="record">Record of options, versions and checksums (JSON)</option>
        </param>
    </xml>
    <xml name="table" tokens="name,label">
        <data name="@NAME@" format="tabular" from_work_dir="results/@NAME@.tsv" label="${tool.name} on ${on_string}: @LABEL@">
            <yield/>
        </data>
    </xml>
    <xml name="downstream_table" tokens="name,label" token_when="True">
        <data name="@NAME@" format="tabular" from_work_dir="@NAME@.tsv" label="${tool.name} on ${on_string}: @LABEL@">
            <filter>extras and '@NAME@' in extras and @WHEN@</filter>
        </data>
    </xml>
    <xml name="extra_outputs">
        <data name="report" format="html" from_work_dir="results/report.html" label="${tool.name} on ${on_string}: Report">
            <filter>extras and 'report' in extras</filter>
        </data>
        <data name="record" format="json" from_work_dir="results/run.json" label="${tool.name} on ${on_string}: Record">
            <filter>extras and 'record' in extras</filter>
        </data>
        <collection name="figures" type="list" label="${tool.name} on ${on_string}: Figures">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.png" directory="results/figures" format="png"/>
            <filter>extras and 'figures' in extras</filter>
        </collection>
        <collection name="svg" type="list" label="${tool.name} on ${on_string}: Figures (SVG)">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.svg" directory="results/figures" format="svg"/>
            <filter>extras and 'svg' in extras</filter>
        </collection>
        <collection name="tables" type="list" label="${tool.name} on ${on_string}: Tables">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv" directory="results" format="tabular"/>
            <filter>extras and 'tables' in extras</filter>
        </collection>
    </xml>

    <!-- Help -->
    <token name="@HELP_MATRICES@"><![CDATA[
**Studies**

A study is a matrix with a sample table, or a collection of count files with a sample table. Files are recognised
by their content, and the scale is inferred and reported. Samples are joined by name::

    gene    s1    s2    s3    s4          sample  group
    TP53    7.1   7.3   8.9   9.2         s1      normal
    MYC     9.8   9.5   11.4  11.0        s3      tumour

Give the studies one by one if they differ in kind or in their groups' labels. A collection suits studies that
share their labels: its element identifiers name them, and each takes the sample table that has its name.

A study sheet saves filling in the form for each tool. It has a row per study, and names its datasets as your history
does. Its other columns are the names in brackets under this form's fields::

    study   data        samples            case    control  pair
    Liver   liver.gct   liver.cls          tumour  normal
    Colon   colon.tsv   colon.samples.tsv  T       N        patient
    ]]></token>
    <token name="@HELP_STUDIES@"><![CDATA[@HELP_MATRICES@
The tables of Galaxy's limma, edgeR and DESeq2 tools also go in unchanged. Give every gene, not only the
significant ones. "Up" always means higher in the case group.
    ]]></token>
    <token name="@HELP_REPORT@"><![CDATA[
If the report opens as source text, download it, or ask your administrator to allow HTML from the samesign tools.
Its tables and figures are also outputs of their own.
    ]]></token>

    <xml name="cite_lai">
        <citations>
            <citation type="bibtex">@article{lai2017,
    author = {Lai, Y. and others},
    title = {An efficient concordant integrative analysis of multiple large-scale two-sample expression data sets},
    journal = {Bioinformatics},
    year = {2017}
}</citation>
            <citation type="doi">10.1186/1471-2105-10-S1-S23</citation>
        </citations>
    </xml>
    <xml name="cite_tsiliki">
        <citations>
            <citation type="doi">10.1098/rsta.2013.0136</citation>
            <yield/>
        </citations>
    </xml>
    <xml name="cite_metama_and_xde">
        <citation type="doi">10.1093/bioinformatics/btp444</citation>
        <citation type="doi">10.1198/jasa.2009.ap07611</citation>
    </xml>
</macros>
