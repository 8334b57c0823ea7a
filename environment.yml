# conda env create -f environment.yml && conda activate rnn-text-course && course lab
# Intel Macs, macOS 13 and Windows on Arm have no PyTorch to install: see docs/colab.md.
name: rnn-text-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  # pip brings the libraries: conda-forge has no current TensorFlow for Windows.
  - pip:
      - --constraint constraints.txt
      - --editable .
