name: gridbench
description: Fails a pull request whose pathfinder is wrong or slower than that of its base.
inputs:
  experiment:
    description: The experiment, as a path from the top of the repository.
    required: true
  build:
    description: A shell command that builds each of the two revisions.
  baseline:
    description: A file from `gridbench accept`, with the faults and changes that are accepted.
  instructions:
    description: Whether to gate on instruction counts too.
    default: "false"
  strict:
    description: Whether an undecided gate fails.
    default: "false"
  budget:
    description: How long the race may take, such as 60s.
  fuzz:
    description: How long to search small maps for wrong answers, such as 30s. By default not at all.
  known:
    description: A folder of faults from `gridbench fuzz` that are accepted.
  base:
    description: The revision to compare with.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  comment:
    description: "Whether to keep the report in one comment. It needs `pull-requests: write`."
    default: "false"
runs:
  using: composite
  steps:
    - id: version
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/install" --key)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/gridbench-cache
        key: ${{ steps.version.outputs.key }}
    - shell: bash
      run: |
        "$GITHUB_ACTION_PATH/install" "$RUNNER_TEMP/gridbench-cache" "$RUNNER_TEMP/gridbench"
        echo "$RUNNER_TEMP/gridbench/bin" >>"$GITHUB_PATH"
    # Here, and not after the job, so that a gate that fails still leaves the build in the cache.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/gridbench-cache
        key: ${{ steps.version.outputs.key }}
    - shell: bash
      env:
        GATE_EXPERIMENT: ${{ inputs.experiment }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_BASELINE: ${{ inputs.baseline }}
        GATE_INSTRUCTIONS: ${{ inputs.instructions }}
        GATE_STRICT: ${{ inputs.strict }}
        GATE_BUDGET: ${{ inputs.budget }}
        GATE_FUZZ: ${{ inputs.fuzz }}
        GATE_KNOWN: ${{ inputs.known }}
        GATE_BASE: ${{ inputs.base }}
        GATE_BRANCH: ${{ github.event.pull_request.head.sha }}
      run: '"$GITHUB_ACTION_PATH/gate" "$RUNNER_TEMP/gridbench-summary.md"'
    # A step of its own, so that the code under test does not get the token in its environment.
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        GATE_EXPERIMENT: ${{ inputs.experiment }}
        GATE_TOKEN: ${{ github.token }}
        GATE_PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: '"$GITHUB_ACTION_PATH/comment" "$RUNNER_TEMP/gridbench-summary.md"'
