# The words of each study. One that has no list here has the papers' words.
papers:
  Nested dichotomy: A binary tree whose leaves are the classes. A two-class model at each node decides between its two sides. It is also called a tree of classes, or a hierarchy.
  Learner: The kind of two-class model at the nodes, such as logistic regression, or CART, which is a decision tree.
  Best-of-K, BoK: Draw K trees at random, and keep the one with the fewest errors on the training rows.
  RPND: Random-pair nested dichotomies. At each node, train on two random classes, and let every other class join the one that it resembles more.
  The chain: A faulty RPND that splits off one class at every node. It is a guess at what produced the first paper's RPND column.
  DRASiW: A weightless neural network, which counts the bit patterns of each class in lookup tables. rDAB_r is the second paper's flat version, and H_rDAB_r its hierarchy.
  Mental image: A class's average input, as DRASiW's counters hold it. The second paper builds its tree from them.
  n and z: The bits that address one of DRASiW's tables, and the levels into which it cuts each column.
  Permutation: The random wiring of input bits to DRASiW's tables. It plays the part of a seed.
  Δr and Gain: Δr is the hierarchy's F1 minus the flat classifier's. Gain is Δr as a share of the flat classifier's distance from a perfect score.
  Nested selection: Settings are chosen inside each training fold, so the test rows play no part. A best-on-test selection uses the test rows, and is optimistic.
  Macro F1: The harmonic mean of precision and recall, averaged over the classes.
  Log-loss: The mean of minus the logarithm of the true class's probability. Lower is better.
  Cell: One entry of a table. In the stored scores, it is one method on one fold with one seed.
  Legible: Some of the first paper's printed values cannot be read in the copy that was transcribed. The others are legible.
  Reading: The choice that we made where a paper leaves a point open.
  Control: A method that should not agree with a paper. Its score shows how much an agreement is worth.
  Interval: A range in brackets is a 95% bootstrap interval over the datasets, unless its caption says otherwise.
optimum:
  Optimal tree: Of all trees, the one with the least loss on a fold's training rows.
  Loss: "Over a tree's nodes, the sum of what logistic regression minimises: the log-loss of the training rows, and half the squared weights."
  Exceedance: The share of uniformly random trees that are more accurate on a test fold. A tie does not count, so where test folds are small, even a random tree has less than a half.
own:
  Accuracy: The share of rows that get the right class.
  Balanced accuracy: The mean of the classes' recalls, so rare ones count fully.
  Macro F1: The mean over the classes of a score that joins precision and recall.
  Log-loss: A penalty for giving the true class a low probability. Less is better.
  Steps: By how many places in the classes' order a prediction misses.
  Precision: Of the rows that are predicted as a class, the share that belong to it.
  Recall: Of a class's rows, the share that are predicted as it.
  Chance: The best score of a guess that knows only how common each class is.
  Fold: A part of the rows, which is held out to test a model trained on others.
  Seed: One repeat of a method that draws random numbers.
  p: How often two equally good methods would differ this much on such folds.
  Tree of classes: It splits the classes in two, again and again, by a model each time.
  Best-of-K: "As Bo10: of K random trees, the one that fits the training rows best."
  RPND: A tree whose splits each grow round a random pair of classes.
  rDAB_r: A network that counts patterns of bits. H_rDAB_r is a tree of them.
  RBF SVC: A support vector machine with a Gaussian kernel.

# These words are explained only if one of the section's tables holds a match of their pattern.
signs:
  Balanced accuracy: balanced accuracy
  Steps: error in steps
  Best-of-K: Bo\d
  rDAB_r: rDAB
  RBF SVC: RBF
