class: GalaxyWorkflow
label: "samesign: matrices to concordant genes and pathways"
doc: Tests each study, then calls the genes and pathways that move the same way in all.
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
  Find concordant genes:
    doc: Takes the matrices themselves, so that the model can use the samples' co-expression.
    tool_id: samesign_concord
    tool_version: 0.2.0+galaxy0
    state:
      studies:
        source: matrices
        groups:
          design: two
      extras: [report, figures]
    in:
      studies|data: Matrices
      studies|samples: Sample tables
      studies|groups|case: Case
      studies|groups|control: Control
      gene_sets: Pathways
