<tool id="samesign_zscores" name="samesign zscores" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests each study's genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3223"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@SAMESIGN@ zscores
--test $advanced.test
@COMMON_OPTIONS@
## The samples' fingerprints and the effects travel with the dataset.
&& mkdir -p '$zscores.files_path'
&& cp results/zscores.origin.npz '$zscores.files_path/'
    ]]></command>
    <expand macro="environment"/>
    <expand macro="configfiles"/>
    <inputs>
        <expand macro="studies" purpose="compare" fewest="1">
            <token name="other_sources">
                <expand macro="option_results"/>
                <option value="one" selected="true">One job per study</option>
            </token>
            <expand macro="when_results"/>
            <when value="one">
                <expand macro="study_to_compare" tables="sample_tables"/>
            </when>
        </expand>
        <expand macro="extras"/>
        <expand macro="advanced">
            <expand macro="test_option"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="zscores" label="Z-scores"/>
        <expand macro="table" name="effects" label="Effects"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <!-- featureCounts' files, with a factor file in another order. -->
        <test expect_num_outputs="3">
            <conditional name="studies">
                <param name="source" value="one"/>
                <conditional name="input">
                    <param name="kind" value="counts"/>
                    <param name="counts">
                        <collection type="list">
                            <element name="sample_1" value="sample_1.counts"/>
                            <element name="sample_2" value="sample_2.counts"/>
                            <element name="sample_3" value="sample_3.counts"/>
                            <element name="sample_4" value="sample_4.counts"/>
                            <element name="sample_5" value="sample_5.counts"/>
                            <element name="sample_6" value="sample_6.counts"/>
                        </collection>
                    </param>
                    <param name="samples" value="factors.tsv"/>
                    <expand macro="test_groups"/>
                </conditional>
                <param name="study" value="counted"/>
            </conditional>
            <param name="extras" value="record"/>
            <output name="zscores">
                <assert_contents>
                    <has_line_matching expression="gene\tcounted"/>
                    <has_n_lines n="401"/>
                    <has_line_matching expression="UP\d+\t[2-9]\..*" min="28"/>
                    <has_line_matching expression="DOWN\d+\t-[2-9]\..*" min="28"/>
                </assert_contents>
            </output>
            <output name="effects">
                <assert_contents>
                    <has_line_matching expression="UP\d+\tcounted\t[12]\..*" min="26"/>
                </assert_contents>
            </output>
            <output name="record">
                <assert_contents>
                    <has_text text="higher in tumour (3) than normal (3)"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--threads &quot;${GALAXY_SLOTS:-1}&quot;"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests each gene in each study, and writes its effect and a signed z-score. *samesign concord* does this itself; use
this tool to run large studies side by side, or to look at one study alone.

To run studies side by side, choose *One job per study*, press the collection button of *Matrix*, and leave the
name empty. Then give the collection of z-scores to *samesign concord*. Each dataset carries its samples'
fingerprints with it, so shared samples are still noticed. A copy that was edited or uploaded does not.
No sample's values go along, so *samesign concord* as a rule calls more genes from the matrices themselves.

@HELP_STUDIES@

**Example**

Two studies of tumour against normal give::

    gene     arrays  rna_seq
    UP01     7.9     6.8
    DOWN01   -8.3    -7.1
    NULL01   0.4     -0.2

UP01 is higher in tumours in both studies, and NULL01 shows no change.

**Outputs**

Z-scores
    One column per study. With one study, this is a ranked list for fgsea.
Effects
    Each gene's log2 fold change, standard error, statistic and p-value in each study.

@HELP_REPORT@
    ]]></help>
    <expand macro="cite_lai"/>
</tool>
