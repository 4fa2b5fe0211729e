executor: slurm
slurm-status-command: squeue  # works without accounting too
slurm-init-seconds-before-status-checks: 10

# Add yours if the cluster has no defaults:
# default-resources:
#   slurm_partition: short
#   slurm_account: my-project

set-resources:
  best_of_k_times: &alone
    slurm_extra: "'--exclusive'"  # Table 3 is timed with no other job on the node
  best_of_k_heuristic_times: *alone
  best_of_k_method_times: *alone

jobs: 64
local-cores: 2
retries: 2  # each retry doubles the request for memory and time
latency-wait: 60
rerun-triggers: [mtime]  # records decide what is stale

# With one core to a batch, its jobs run one after another and their times add up.
cores: 1
groups:
  prepare: prepare
  best_of_k_cells: cells
  best_of_k_density: cells
  best_of_k_variant: variants
  best_of_k_times: times
  best_of_k_heuristic_times: times
  best_of_k_method_times: times
  mental_study: mental
  mental_splits: mental
  mental_intensities: mental
  mental_sensitivity: mental_variants
  mental_yardstick: mental_variants
  rpnd_chain: variants
  rpnd_row_by_row: variants
  mental_beyond: mental_beyond
  compare: compare
  own_compare: compare
group-components:
  prepare: 20
  cells: 3
  variants: 10
  times: 8
  mental: 9
  mental_variants: 5
  mental_beyond: 5
  compare: 2
