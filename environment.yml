name: dichotomies
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable .
