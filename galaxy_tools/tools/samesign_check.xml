<tool id="samesign_check" name="samesign check" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>lists every problem with your expression studies</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@SAMESIGN@ check
--test $advanced.test
@COMMON_OPTIONS@
    ]]></command>
    <expand macro="environment"/>
    <expand macro="configfiles"/>
    <inputs>
        <expand macro="studies_to_compare" least="1"/>
        <expand macro="extras"/>
        <expand macro="advanced">
            <expand macro="test_option"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="problems" label="Problems"/>
        <expand macro="table" name="study_summary" label="Studies"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <expand macro="test_collection">
                <expand macro="test_groups"/>
            </expand>
            <output name="problems">
                <assert_contents>
                    <has_line_matching expression="info\trna_seq\t.*read counts.*"/>
                    <has_line_matching expression="error\t.*" negate="true"/>
                </assert_contents>
            </output>
            <output name="study_summary">
                <assert_contents>
                    <has_line_matching expression="arrays\t.*tumour \(12\) than normal \(12\).*"/>
                    <has_line_matching expression="rna_seq\t.*tumour \(10\) than normal \(10\).*"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="0 errors"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list">
                <expand macro="is_figure" name="agreement"/>
            </output_collection>
        </test>
        <test expect_num_outputs="2">
            <conditional name="studies">
                <param name="source" value="sheet"/>
                <param name="sheet" value="studies.tsv"/>
                <param name="uploads" value="paired.tsv,paired.samples.tsv,deseq2.tsv"/>
            </conditional>
            <param name="extras" value_json="null"/>
            <output name="study_summary">
                <assert_contents>
                    <has_line_matching expression="Paired\t.*tumour \(10\) than normal \(10\).*"/>
                    <has_line_matching expression="Published\t.*tumour than normal.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- A misspelt group fails the job with samesign's own message. -->
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_collection">
                <expand macro="test_groups" case="tumor"/>
            </expand>
            <assert_stderr>
                <has_text text="arrays.samples.tsv: No sample has 'tumor'"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads your studies as the other samesign tools will, and lists every problem at once, each with its remedy. It also
draws each study's samples and p-values, and says whether the studies agree. The job fails if any problem is an
error, so that a workflow stops there.

@HELP_STUDIES@

**Example**

With the case group misspelt, the job's message is::

    error: study arrays, arrays.samples.tsv: No sample has 'tumor' in the column 'group'.

and it goes on to list the labels that the column has.

**Outputs**

Problems
    Errors, warnings and remarks, each with its study, file, place, cause and remedy.
Studies
    What "up" means in each study, its test and scale, and the rows read and lost.

@HELP_REPORT@
    ]]></help>
    <expand macro="cite_lai"/>
</tool>
