# Each claim's rule in words: when it holds, and when it holds in part. `seen` marks a rule that was
# set or tightened when some of the results were known.
"With logistic regression, K > 5 beats RPND on most datasets":
  holds: Best-of-10, 20, 50 and 100 each lead by more than 0.001 on more than half of the datasets. Against the printed column a lead must exceed its rounding, 0.005.
  in_part: At least one of them does.
With logistic regression, Best-of-5 is more accurate than RPND on average:
  holds: Its lead is between 0.010 and 0.020, and the interval is above 0.
  in_part: The interval is above 0.
  seen: true
Best-of-5 on five cores takes less time than RPND:
  holds: The mean ratio of their times is between 0.44 and 0.72, and the interval is below 1.
  in_part: The interval is below 1.
  seen: true
Best-of-5 saves most time on the large datasets:
  holds: letter and krkopt, which the paper names, are among the three datasets with the lowest ratio.
  in_part: Both are in the lower half.
With logistic regression, accuracy rises with K:
  holds: The interval of Best-of-100's lead over Best-of-1 is above 0, and the mean never falls by more than 0.001 from one K to the next.
  in_part: The interval is above 0.
With CART, Best-of-K and RPND are comparable:
  holds: For each K the mean difference is at most 0.01, the paper's last digit. If an interval then reaches beyond 0.03, the verdict is inconclusive.
  in_part: That is so for at least one K.
  seen: true
With CART, accuracy falls slightly with K on some datasets:
  holds: On two datasets or more, Best-of-100 is below Best-of-1 by more than 0.001 and two standard errors over the seeds, and by at most 0.03.
  in_part: That is so on one.
Accuracy varies more between trees for logistic regression than for CART:
  holds: The interval of the ratio of standard deviations in Figure 2 is above 1.1. It comes from 1,000 resamples of the trees.
  in_part: It is above 1.
Best-of-K reaches the accuracies of Table 2: &agreement
  holds: At least five sixths of the printed values that can be read are within 0.03 of ours.
  in_part: More than half are.
  seen: true
RPND reaches the accuracies of Table 2: *agreement
K cores make Best-of-K nearly K times faster:
  holds: For each learner and K, Best-of-1's time in Table 3 is at least two thirds of Best-of-K's, averaged over the datasets.
  in_part: It is more than half.
  seen: true
Choosing by training error is good enough in general:
  holds: With both learners, choosing the best of 10 on a held-out quarter gains at most 0.01 on average.
  in_part: That is so with one learner.
  seen: true
The sampler draws every tree equally often:
  holds: In 20,000 draws each with 4, 5 and 6 classes, every tree occurs, and a chi-squared test gives p of at least 0.001.
  seen: true
Splitting at random at each node favours some trees:
  holds: A chi-squared test gives p below 0.001 with 4, 5 and 6 classes.
  in_part: It does for one of them.
  seen: true
The sampler's time is linear in the classes:
  holds: From 32 to 8,192 classes, the fastest of five timings grows with an exponent of at most 1.2.
  in_part: The exponent is at most 1.5.
  seen: true

The hierarchy wins on most datasets:
  holds: It has the higher F1, at four decimals, on at least 19 of the 25 public datasets. That keeps two thirds of the paper's lead over a coin.
  in_part: It does on more than half, and the interval of its lead is above 0.
The hierarchy closes 13% of the gap to a perfect F1:
  holds: The mean Gain is between 0.086 and 0.173, and its interval is above 0. A dataset whose flat F1 is 1 has no Gain.
  in_part: The interval is above 0.
  seen: true
The hierarchy raises F1 by 0.013 on average:
  holds: The mean Δr is between 0.0087 and 0.0175, and its interval is above 0.
  in_part: The interval is above 0.
  seen: true
Gain is largest on Shuttle and Vowel:
  holds: Both Gains are positive and among the three largest.
  in_part: One of them is.
Optdigits' image of 4 is far from those of 3 and 8:
  holds: Both L1 distances between the pictures of Figure 1 are at least 1.25 times that between 3 and 8.
  in_part: Both are larger than it.
The score finds the best tree in most cases:
  holds: On more than half of the datasets, its tree's F1 is within 0.005 of the best balanced tree that was tried.
  in_part: The interval of its lead over the average balanced tree is above 0.
The flat classifier reaches the F1 of Table 3: *agreement
The hierarchy reaches the F1 of Table 3: *agreement
The hierarchy wins on the Alzheimer data:
  holds: With a copy of the data, Δr is within a third of 0.0472, and its interval over the folds is above 0.
  in_part: The interval is above 0.
F1 rises most on Cleveland:
  holds: Its Δr is positive and among the three largest.
  in_part: It is positive and in the upper half.
  seen: true
Gain is worst on Optdigits:
  holds: Its Gain is negative and among the three lowest.
  in_part: It is negative and in the lower half.
  seen: true
Shuttle's split scores fall off as in Tables 1 and 2:
  holds: In each of the three printed nodes, every score's share of the node's best is within a factor of 1.1 of the paper's share at the same rank.
  in_part: That is so in one node.
  seen: true
