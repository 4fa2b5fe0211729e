# In this folder: dichotomies --configfile config.yaml
run: example

learners:  # a class, or a function that returns an estimator
  bayes: {estimator: sklearn.naive_bayes.GaussianNB, options: {var_smoothing: 1.0e-6}}
  scaled: {estimator: my_methods.scaled_logistic, options: {C: 10}}
heuristics:  # build(nodes, rng)
  outlier: my_methods.outlier_first

best_of_k:
  learners: [logistic, bayes, scaled]  # a panel of Tables 2 and 3 each
  heuristics: [outlier]  # a further column in each panel

  # Small, and with no download. Delete the rest of this file to run on the papers' data.
  datasets: [builtin/digits, builtin/wine]
  k: [1, 5]
  seeds: 2
  folds: 3
  timing: {random_trees: 5, rpnd_trees: 2}
  density: {dataset: builtin/digits, trees: 100}
mental_images:
  datasets: []
