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
