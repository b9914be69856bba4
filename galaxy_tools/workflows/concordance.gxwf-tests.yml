- doc: The planted genes and pathways are called, with the sample tables in another order.
  job:
    Matrices:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: arrays, path: ../tools/test-data/arrays.tsv}
        - {class: File, identifier: rna_seq, path: ../tools/test-data/rna_seq.tsv}
        - {class: File, identifier: paired, path: ../tools/test-data/paired.tsv}
    Sample tables:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: paired, path: ../tools/test-data/paired.samples.tsv}
        - {class: File, identifier: arrays, path: ../tools/test-data/arrays.samples.tsv}
        - {class: File, identifier: rna_seq, path: ../tools/test-data/rna_seq.samples.tsv}
    Case: tumour
    Control: normal
    Pathways: {class: File, path: ../tools/test-data/pathways.gmt}
  outputs:
    Genes:
      asserts:
        - {that: has_line_matching, expression: 'UP\d+\tup(\t[^\t]+){7}\t[12]\..*', min: 28}
        - {that: has_line_matching, expression: 'DOWN\d+\tdown\t.*', min: 28}
        - {that: has_line_matching, expression: 'PART\d+\tnone\t.*', min: 16}
        - {that: has_line_matching, expression: 'NULL\d+\tnone\t.*', min: 315}
    Gene sets:
      asserts:
        - {that: has_line_matching, expression: 'RISING\t20\tup\t.*'}
        - {that: has_line_matching, expression: 'FALLING\t20\tdown\t.*'}
    Agreement:
      asserts:
        - {that: has_line_matching, expression: '(arrays|rna_seq|paired)\tagrees\t.*', n: 3}
    Report:
      asserts:
        - {that: has_text, text: RISING}
