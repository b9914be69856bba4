class: GalaxyWorkflow
label: "samesign: matrices to concordant genes and pathways"
doc: Tests each study in a job of its own, then calls the genes and pathways that move the same way in all.
license: MIT
creator:
  - class: Organization
    name: samesign
inputs:
  Matrices:
    type: collection
    collection_type: list
    doc: One expression or count matrix per study. The element identifiers are the studies' names.
  Sample tables:
    type: collection
    collection_type: list
    doc: Each study's samples and groups, named as the study is, in any order.
  Case:
    type: text
    doc: The group in which an "up" gene is higher.
  Control:
    type: text
    doc: The group that it is compared with.
  Pathways:
    type: data
    doc: Gene sets, as a GMT file.
outputs:
  Genes:
    outputSource: Find concordant genes/genes
  Gene sets:
    outputSource: Find concordant genes/sets
  Agreement:
    outputSource: Find concordant genes/agreement
  Report:
    outputSource: Find concordant genes/report
  Figures:
    outputSource: Find concordant genes/figures
steps:
  Test each study:
    doc: One job per study.
    tool_id: samesign_zscores
    tool_version: 0.2.0+galaxy0
    state:
      studies:
        source: one
        input:
          kind: matrix
          groups:
            design: two
      extras: null
    in:
      studies|input|data: Matrices
      studies|input|samples: Sample tables
      studies|input|groups|case: Case
      studies|input|groups|control: Control
  Find concordant genes:
    doc: Gathers the z-scores, and stops if the studies share samples in a way that it cannot allow for.
    tool_id: samesign_concord
    tool_version: 0.2.0+galaxy0
    state:
      studies:
        source: zscores
      extras: [report, figures]
    in:
      studies|z: Test each study/zscores
      gene_sets: Pathways
