# Save as .github/workflows/gate.yml, and keep the job for your language.
# OWNER/gridbench is gridbench's repository, and VERSION a tag or commit of it.
name: Performance gate
on:
  pull_request:
  push:
    branches: [main] # pull requests share only the cache of their base
permissions:
  contents: read
  pull-requests: write
jobs:
  c:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/gridbench/scripts/action@VERSION
        with:
          experiment: my_search.yaml
          build: make
          instructions: true
          comment: true
  python:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install numpy
      - uses: OWNER/gridbench/scripts/action@VERSION
        with:
          experiment: my_search.yaml
  javascript:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/gridbench/scripts/action@VERSION
        with:
          experiment: my_search.yaml
          build: npm ci
          fuzz: 30s
