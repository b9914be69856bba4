{% set version = "0.2.0" %}

package:
  name: samesign
  version: {{ version }}

source:
  # What `uv build` writes. For Bioconda, give the released archive's address and sha256, and add about/home.
  url: ../../dist/samesign-{{ version }}.tar.gz

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  entry_points:
    - samesign = samesign.cli.main:main
    - samesign-gui = samesign_gui.app:main
  run_exports:
    - {{ pin_subpackage("samesign", max_pin="x.x") }}

requirements:
  host:
    - hatchling >=1.27
    - pip
    - python >=3.11
  run:
    - h5py >=3.11
    - matplotlib-base >=3.10
    - numba >=0.63
    - numpy >=2.0
    - openpyxl >=3.1
    - orjson >=3.9
    - pandas >=3.0
    - python >=3.11
    - scikit-learn >=1.6
    - scipy >=1.15
    - threadpoolctl >=3.5
    - tqdm >=4.66
  run_constrained:
    - distributed >=2024.8
    - pyqtgraph >=0.14
    - pyside6 >=6.8

test:
  imports:
    - samesign
  commands:
    - samesign --version
    - samesign demo --out demo
    - test -s demo/genes.tsv

about:
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Find the genes and pathways that move the same way in every expression study, at an honest FDR.
