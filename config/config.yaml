# Both papers in full. Other configs override parts of this one; docs/configuration.md has each key.
run: papers
mirror: null
verify_seed: 0
learners: {}
heuristics: {}
methods: {}
reuse: null
stored: null
trust: false
bundle_data: false
publish: null
command: {}  # filled in by the dichotomies command

style:
  font: DejaVu Sans
  font_size: 9.6
  width: 7
  dpi: 150
  palette: colorblind
  formats: [pdf, png]
  file: null
  datasets: null
  learners: null
  k: null
  heights: {}
  span_columns: false
  printed_values: false

best_of_k:
  datasets:
    [builtin/led24, openml/zoo, openml/krkopt, openml/segment, openml/mfeat-morphological,
     openml/mfeat-factors, openml/mfeat-fourier, openml/mfeat-karhunen, openml/mfeat-pixel,
     openml/letter, openml/optdigits, openml/page-blocks, openml/pendigits, openml/vowel,
     openml/yeast]
  learners: [cart, logistic]
  heuristics: []
  methods: []
  baseline: RPND
  diagram: null
  k: [1, 5, 10, 20, 50, 100]
  seeds: 50
  folds: 10
  readings:
    engine: auto
    prediction: soft
    trees: same_in_all_folds
    selection: training_fold
    candidates: shared
    shuffle: once
    one_hot: catalogue
  batch: {seeds: 50, folds: auto, methods: together}
  timing: {random_trees: 100, rpnd_trees: 20}
  idle_machine: false
  density: {dataset: openml/pendigits, trees: 10000}

mental_images:
  datasets:
    [keel/balance, keel/contraceptive, keel/hayes-roth, keel/iris, keel/newthyroid, keel/tae,
     keel/thyroid, keel/wine, keel/vehicle, keel/cleveland, keel/page-blocks, keel/satimage,
     keel/glass, keel/winequality-red, keel/segment, keel/shuttle, keel/winequality-white,
     keel/ecoli, keel/marketing, keel/optdigits, keel/penbased, keel/yeast, keel/texture,
     keel/vowel, keel/movement_libras]
  heuristics: []
  methods: []
  alzheimer: null
  grid:
    bits: [2, 4, 8, 12, 16, 24, 32, 48, 64]
    levels: [32, 256, 2048]
    max_lookups: 10000000
    inner_folds: 5
    one_inner_split_above_rows: 2000
  readings:
    bleaching: rdab
    images: raw
    similarity: pairwise
    distance: summed
    group_sizes: halves
    f1: macro
  permutations: 5
  sampled_trees: 50
  figure: {dataset: keel/optdigits, classes: ["3", "4", "8"]}
  splits_dataset: keel/shuttle

own:
  datasets: {}
  rank: null
  folds: 5
  seeds: 3
  metric: accuracy
  method: null
  max_minutes: 5
  max_memory_gb: 8

sensitivity:
  best_of_k:
    encoding:
      datasets: [openml/vowel, openml/krkopt]
      learners: [cart, logistic]
      k: [1, 10]
      seeds: 10
      variants: {all: {one_hot: all}, none: {one_hot: none}, unshuffled: {shuffle: never}}
    solver:
      learners: [logistic]
      k: [1]
      seeds: 3
      variants: {liblinear: {engine: sklearn}}
    prediction:
      learners: [cart, logistic]
      k: [1, 10]
      seeds: 5
      variants: {hard: {prediction: hard}}
    selection:
      learners: [cart, logistic]
      k: [10, 100]
      seeds: 5
      variants: {all_rows: {selection: all_rows}}
  mental_images:
    default: {}
    normalised_images: {images: normalised}
    pooled_similarity: {similarity: pooled}
    binary_similarity: {similarity: binary}
    pairwise_distance: {distance: pairwise}
    binary_distance: {distance: binary}
    all_binary: {similarity: binary, distance: binary}
    any_group_sizes: {group_sizes: any}
    dab: {bleaching: dab}
    classic: {bleaching: classic}
  chain: {liblinear: [openml/mfeat-morphological]}
  yardstick: {permutations: 10}

beyond:
  only: null
  seeds: 10
  development:
    [builtin/led24, openml/segment, openml/mfeat-fourier, openml/letter, openml/pendigits]
  confirmation:
    [keel/cleveland, keel/satimage, keel/glass, keel/winequality-red, keel/shuttle,
     keel/winequality-white, keel/ecoli, keel/marketing, keel/texture, keel/movement_libras]
  confirmation_methods: [Bo100, RPND, local search, multinomial]
  methods:
    Bo1: {model: best_of_k, options: {k: 1}}
    Bo10: {model: best_of_k, options: {k: 10}}
    Bo100: {model: best_of_k, options: {k: 100}}
    RPND: {model: tree, options: {structure: random_pair}}
    local search: {model: tree, options: {structure: local_search}}
    Bo10 validated: {model: best_of_k, options: {k: 10, selection: validation}, seeds: 3}
    class balanced: {model: tree, options: {structure: class_balanced}}
    data balanced: {model: tree, options: {structure: data_balanced}}
    centroid: {model: tree, options: {structure: centroid}, seeds: 1}
    best split: {model: tree, options: {structure: best_split}}
    mental images: {model: tree, options: {structure: mental_images}, seeds: 1}
    best 10 of 20: {model: ensemble, options: {heuristic: uniform, k: 20}, seeds: 2}
    10 RPND: {model: ensemble, options: {heuristic: random_pair}, seeds: 2}
    one against rest: {model: one_against_rest, seeds: 1}
    one against one: {model: one_against_one, seeds: 1}
    multinomial: {model: flat, learners: [logistic], seeds: 1}
    flat: {model: flat, learners: [cart], seeds: 1}
    random forest: {model: flat, learners: [forest], seeds: 1}
    DRASiW: {model: flat, learners: [drasiw], seeds: 1}
    centroid over DRASiW:
      {model: tree, options: {structure: centroid, prediction: hard}, learners: [drasiw], seeds: 1}
  drasiw_development:
    [keel/balance, keel/iris, keel/thyroid, keel/cleveland, keel/glass, keel/shuttle,
     keel/marketing, keel/yeast]

optimum:
  datasets: null
  k: [1, 10, 100]
  heuristics:
    [local_search, best_split, agglomerative, centroid, kmeans, mental_images, class_balanced,
     data_balanced, uniform_splits]
  seeds: 3
  random_trees: 400

many_classes:
  datasets:
    [many-classes/banking77, many-classes/clinc150, many-classes/aloi-27d,
     openml/one-hundred-plants-shape, openml/one-hundred-plants-texture, openml/letter]
  methods:
    [tuned, balanced, kmeans1, kmeans3, kmeans10, cart30, multinomial, svm, one_against_one, rbf_svc,
     forest, extra_trees, napkinxc]
  seeds: 3
