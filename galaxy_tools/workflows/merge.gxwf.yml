class: GalaxyWorkflow
label: "samesign: matrices to a merge and its evaluation"
doc: Merges the studies by Bayesian biclustering, and compares that with ComBat, XPN and standardising.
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
outputs:
  Merged matrix:
    outputSource: Merge/merged
  Samples:
    outputSource: Merge/merged_samples
  Tests:
    outputSource: Merge/tests
  Report of the merge:
    outputSource: Merge/report
  Methods compared:
    outputSource: Evaluate/summary
  Report of the evaluation:
    outputSource: Evaluate/report
steps:
  Merge:
    doc: Puts all the samples on one scale.
    tool_id: samesign_merge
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
  Evaluate:
    doc: Judges each way of merging on the studies left out in turn.
    tool_id: samesign_evaluate
    tool_version: 0.2.0+galaxy0
    state:
      studies:
        source: matrices
        groups:
          design: two
      method: [bpm, combat, xpn, standardize]
      extras: [report, figures]
    in:
      studies|data: Matrices
      studies|samples: Sample tables
      studies|groups|case: Case
      studies|groups|control: Control
