# Add to .gitlab-ci.yml, and keep the job for your language. Set the CI/CD variable
# GRIDBENCH_URL to gridbench's git address, and for a comment GATE_TOKEN to an API token.
.gate:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GRIDBENCH_TAG: VERSION
    GATE_EXPERIMENT: my_search.yaml
    GATE_BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA
    GATE_BRANCH: $CI_MERGE_REQUEST_SOURCE_BRANCH_SHA
  cache:
    key: gridbench-$GRIDBENCH_TAG
    paths: [.gridbench-cache]
    when: always
  script:
    - apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git jq $PACKAGES
    - git clone --depth 1 --branch "$GRIDBENCH_TAG" "$GRIDBENCH_URL" /opt/gridbench
    - /opt/gridbench/scripts/action/install .gridbench-cache /usr/local
    - /opt/gridbench/scripts/action/gate summary.md
  after_script:
    - test -z "$GATE_TOKEN" || /opt/gridbench/scripts/action/comment summary.md
  artifacts:
    when: always
    paths: [summary.md]
    reports:
      junit: build-gate/*.xml

gate-c:
  extends: .gate
  variables: {PACKAGES: build-essential, GATE_BUILD: make, GATE_INSTRUCTIONS: "true"}

gate-python:
  extends: .gate
  variables: {PACKAGES: python3-numpy}

gate-javascript:
  extends: .gate
  image: node:22-bookworm
  variables: {GATE_BUILD: npm ci, GATE_FUZZ: 30s}
