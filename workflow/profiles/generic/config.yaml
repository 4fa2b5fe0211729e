# For PBS Pro, Torque, SGE and LSF.
executor: cluster-generic
cluster-generic-submit-cmd: submit.py
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: cancel.sh

# Add yours if the cluster has no defaults:
# default-resources:
#   site_options: "'-q short'"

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
  optimum_cells: cells
  optimum_density: cells
  best_of_k_variant: variants
  best_of_k_times: times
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
  times: 2
  mental: 4
  mental_variants: 5
  mental_beyond: 5
  compare: 2
