<macros>
    <!-- How studies are given. A parameter's name is that of the study sheet's column. -->
    <token name="@TEXT_FORMATS@">tabular,tsv,csv,txt</token>
    <token name="@TABLE_FORMATS@">@TEXT_FORMATS@,xlsx,gz</token>

    <!-- Text reaches samesign through JSON or shlex.quote, so it needs no mangling. -->
    <xml name="text" tokens="argument,label" token_help="" token_optional="true">
        <param argument="@ARGUMENT@" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="regex" message="Give one line of text, without tabs">^[^\t\r\n]*$</validator>
            <yield/>
        </param>
    </xml>
    <xml name="required_text" tokens="argument,label" token_help="">
        <expand macro="text" argument="@ARGUMENT@" label="@LABEL@" help="@HELP@" optional="false">
            <validator type="empty_field" message="This is never guessed, so it is required"/>
        </expand>
    </xml>
    <xml name="case_and_control">
        <expand macro="required_text" argument="case" label="Case group" help="'Up' means higher in this group. Pool labels with a bar: stage3|stage4"/>
        <expand macro="required_text" argument="control" label="Control group" help="The group that it is compared with"/>
    </xml>

    <xml name="groups_to_compare">
        <conditional name="groups">
            <param name="design" type="select" label="Compare">
                <option value="two" selected="true">Two groups</option>
                <option value="ordered">Ordered groups, such as stages or doses</option>
            </param>
            <when value="two">
                <expand macro="case_and_control"/>
            </when>
            <when value="ordered">
                <expand macro="required_text" argument="order" label="Groups, lowest first" help="For example I&lt;II&lt;III"/>
            </when>
        </conditional>
        <expand macro="more_about_samples">
            <expand macro="text" argument="pair" label="Column that names each sample's subject" help="For paired samples"/>
            <expand macro="text" argument="covariates" label="Columns to adjust for" help="Separated by commas: batch, sex"/>
        </expand>
    </xml>
    <xml name="groups_to_merge">
        <conditional name="groups">
            <param name="design" type="select" label="Samples to keep">
                <option value="all" selected="true">All, with any groups that they have</option>
                <option value="two">A case group and a control group</option>
            </param>
            <when value="all"/>
            <when value="two">
                <expand macro="case_and_control"/>
            </when>
        </conditional>
        <expand macro="more_about_samples"/>
    </xml>
    <xml name="more_about_samples">
        <section name="more" title="Design, scale and gene ids">
            <expand macro="text" argument="group" label="Column that holds the groups" help="By default 'group', or the only column that has both the case and the control"/>
            <yield/>
            <expand macro="text" argument="subset" label="Keep only these samples" help="For example centre=AA|AZ, sex=F"/>
            <param argument="scale" type="select" optional="true" label="Scale of the values" help="By default it is inferred and reported">
                <option value="log">Log2 values</option>
                <option value="log10">Log10 values</option>
                <option value="ln">Natural logs</option>
                <option value="linear">Linear values: intensities, TPM, FPKM, RPKM, CPM</option>
                <option value="counts">Read counts</option>
                <option value="as-is">Use them as they are</option>
            </param>
            <expand macro="annotation"/>
        </section>
    </xml>
    <xml name="annotation">
        <param argument="annotation" type="data" format="@TABLE_FORMATS@" optional="true" label="Map from probes or other ids to genes" help="A GPL, CHIP, gene_info or HGNC file, or any table with ids beside symbols"/>
        <expand macro="text" argument="annotation_column" label="Its column of genes" help="With no map, a column of the study's own file"/>
    </xml>
    <xml name="about_results">
        <expand macro="case_and_control"/>
        <expand macro="required_text" argument="positive" label="Which of the two is higher where the log fold change is positive?" help="For the limma or edgeR contrast Mut-WT it is Mut. For DESeq2 it is factor level 1"/>
        <section name="more" title="Columns and gene ids">
            <expand macro="text" argument="columns" label="Columns, if their headings are unusual" help="For example effect=Log2FC,p=pval"/>
            <expand macro="annotation"/>
        </section>
    </xml>
    <xml name="sample_tables">
        <param argument="samples" type="data" format="@TABLE_FORMATS@" multiple="true" optional="true" label="Sample tables" help="One per study, named as the study is, or one that lists the samples of all. Each has the samples' names and groups, or is a CLS file"/>
    </xml>
    <xml name="sample_table">
        <param argument="samples" type="data" format="@TABLE_FORMATS@" optional="true" label="Sample table" help="The samples' names and groups, or a CLS file. GEO, GCT 1.3 and h5ad files bring their own"/>
    </xml>

    <!-- One study, of any kind. -->
    <xml name="study" tokens="groups" token_samples="sample_table">
        <conditional name="input">
            <param name="kind" type="select" label="What you have">
                <option value="matrix" selected="true">An expression or count matrix</option>
                <option value="counts">One count file per sample (featureCounts, HTSeq)</option>
                <yield name="other_kinds"/>
            </param>
            <when value="matrix">
                <param argument="data" type="data" format="@TABLE_FORMATS@,h5ad" label="Matrix" help="A table of genes and samples, or a GCT, RES, GEO or h5ad file"/>
                <expand macro="@SAMPLES@"/>
                <expand macro="@GROUPS@"/>
            </when>
            <when value="counts">
                <param name="counts" type="data_collection" collection_type="list" format="@TEXT_FORMATS@" label="Count files" help="The element identifiers are the samples' names"/>
                <expand macro="@SAMPLES@"/>
                <expand macro="@GROUPS@"/>
            </when>
            <yield/>
        </conditional>
        <expand macro="text" argument="study" label="Name of the study" help="By default the name of the dataset or collection"/>
    </xml>
    <xml name="study_to_merge">
        <expand macro="study" groups="groups_to_merge"/>
    </xml>
    <xml name="study_to_compare" token_tables="sample_table">
        <expand macro="study" groups="groups_to_compare" samples="@TABLES@">
            <token name="other_kinds">
                <option value="results">A table of results (limma, edgeR, DESeq2)</option>
            </token>
            <when value="results">
                <param argument="data" type="data" format="@TABLE_FORMATS@" label="Table of results" help="With every gene, not only the significant ones"/>
                <expand macro="about_results"/>
            </when>
        </expand>
    </xml>

    <!-- All the studies. -->
    <xml name="studies" tokens="purpose,fewest">
        <conditional name="studies">
            <param name="source" type="select" label="Give the studies">
                <option value="repeat">One by one</option>
                <option value="sheet">As a study sheet and its files</option>
                <option value="matrices">As a collection of matrices</option>
                <yield name="other_sources"/>
            </param>
            <when value="repeat">
                <repeat name="each" title="Study" min="@FEWEST@" max="100">
                    <expand macro="study_to_@PURPOSE@"/>
                </repeat>
            </when>
            <when value="sheet">
                <param name="sheet" type="data" format="@TABLE_FORMATS@" label="Study sheet" help="One row per study, as for the command line. See the help below"/>
                <param name="uploads" type="data" format="@TABLE_FORMATS@,h5ad" multiple="true" label="The files that it names" help="Each is found by its name in your history"/>
            </when>
            <when value="matrices">
                <param argument="data" type="data_collection" collection_type="list" format="@TABLE_FORMATS@,h5ad" label="Matrices" help="One per study. The element identifiers are the studies' names"/>
                <expand macro="sample_tables"/>
                <expand macro="groups_to_@PURPOSE@"/>
            </when>
            <yield/>
        </conditional>
    </xml>
    <xml name="option_results">
        <option value="results">As a collection of limma, edgeR or DESeq2 tables</option>
    </xml>
    <xml name="when_results">
        <when value="results">
            <param argument="data" type="data_collection" collection_type="list" format="@TABLE_FORMATS@" label="Tables of results" help="One per study, with every gene. The element identifiers are the studies' names"/>
            <expand macro="about_results"/>
        </when>
    </xml>
    <xml name="studies_to_compare" tokens="least">
        <expand macro="studies" purpose="compare" fewest="@LEAST@">
            <token name="other_sources">
                <expand macro="option_results"/>
            </token>
            <expand macro="when_results"/>
        </expand>
    </xml>
    <xml name="studies_or_zscores">
        <expand macro="studies" purpose="compare" fewest="2">
            <token name="other_sources">
                <expand macro="option_results"/>
                <option value="zscores">As z-scores</option>
            </token>
            <expand macro="when_results"/>
            <when value="zscores">
                <param argument="--z" type="data" format="@TABLE_FORMATS@" multiple="true" label="Z-scores" help="Outputs of samesign zscores, or tables with a gene column and one column per study"/>
            </when>
        </expand>
    </xml>

    <!-- Each study or collection as a flat JSON object, and the options' datasets, for run_samesign.py. -->
    <xml name="configfiles">
        <configfiles>
            <configfile name="form"><![CDATA[#import json
#from collections.abc import Mapping
#def described($datasets)
    #return [{'name': str(d.element_identifier), 'path': str(d), 'extra': str(d.extra_files_path), 'in_collection': bool(getattr(d, '_element_identifier', None))} for d in $datasets if d]
#end def
#set $blocks = []
#for $given in ($studies.each if $studies.source == 'repeat' else [$studies])
    #set $block = {}
    #set $left = list($given.items())
    #while $left
        #set $key, $value = $left.pop()
        #if isinstance($value, Mapping)
            #silent $left.extend($value.items())
        #elif $key in ('data', 'counts', 'samples', 'annotation', 'z', 'sheet', 'uploads')
            #set $block[$key] = $described($value if hasattr(type($value), '__iter__') else [$value])
            #if $key == 'counts'
                #set $block['collection'] = str($value.element_identifier)
            #end if
        #elif $value and $key not in ('source', 'kind', 'design') and not $key.startswith('__')
            #set $block[$key] = str($value)
        #end if
    #end while
    #silent $blocks.append($block)
#end for
#set $files = $described([$getVar($name, None) for $name in ('gene_sets', 'how.gene_sets', 'how.onto', 'advanced.truth')])
${json.dumps({'studies': $blocks, 'files': $files})}
]]></configfile>
        </configfiles>
    </xml>
</macros>
