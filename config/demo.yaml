# The same rules on data that needs no network. This is not the papers' data.
run: demo

best_of_k:
  datasets: [builtin/led24, builtin/digits, builtin/wine, builtin/iris]
  k: [1, 5, 10]
  seeds: 3
  folds: 5
  batch: {folds: 5}
  timing: {random_trees: 5, rpnd_trees: 2}
  density: {dataset: builtin/digits, trees: 300}

mental_images:
  datasets: [builtin/led24, builtin/digits, builtin/wine, builtin/iris]
  grid: {bits: [8, 16, 32], levels: [16, 32]}
  permutations: 2
  sampled_trees: 5
  figure: {dataset: builtin/digits}
  splits_dataset: builtin/led24

beyond:
  seeds: 1
  development: [builtin/led24, builtin/iris]
  confirmation: []
  drasiw_development: [builtin/led24, builtin/iris]

optimum:
  k: [1, 10]
  seeds: 1
  random_trees: 50
