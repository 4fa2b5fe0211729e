# All 40 datasets with few repeats. Too small to judge the papers.
run: quick

best_of_k:
  k: [1, 5, 10]
  seeds: 2
  batch: {folds: 10}
  timing: {random_trees: 3, rpnd_trees: 1}
  density: {trees: 300}

mental_images:
  grid: {bits: [8, 16, 32], levels: [32, 256]}
  permutations: 2
  sampled_trees: 5

beyond:
  seeds: 1

optimum:
  seeds: 1
  random_trees: 50
