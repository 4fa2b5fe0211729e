# Leaves out the papers' datasets, so that only those under own.datasets are run.
run: own

best_of_k:
  datasets: []
  k: [10, 100]

mental_images:
  datasets: []

beyond:
  confirmation: []
