# A conda package of the Python package and the program. docs/development/building.md says how to build it.
package:
  name: microtome
  version: 0.1.0

source:
  path: ..

build:
  # conda-forge has neither BuDDy nor libcsv, so the program is built with the machine's compiler and libraries, and
  # the package holds copies of the libraries, as the wheel does.
  script: python -m pip install . --no-deps --no-build-isolation
  dynamic_linking:
    binary_relocation: false

requirements:
  host: [python >=3.11, pip, setuptools >=66, wheel]
  run: [python]

tests:
  - script:
      - microtome slice examples/apoptosis.rxs --mark death
      - python -c "import microtome; print(microtome.load('examples/apoptosis.rxs').why('death'))"

about:
  summary: Tells you why a reaction model did what it did
  license: MIT
  license_file: LICENSE
