# The papers' claims by id. A study's claims.py has the code of each rule.
#   statement, paper        the claim, and the paper's figure for it
#   evidence                the tables and figures that show ours
#   holds, in_part          the rule and the weaker rule; further_rule qualifies both
#   seen                    the rule was set or tightened when some of the results were known
#   seeded                  it is judged again with other seeds
#   gist                    a clause for the report's opening, which names only the main claims
#   caveat, miss            stands beside any verdict, or beside "does not hold"
wins:
  statement: With logistic regression, K > 5 beats RPND on most datasets
  paper: most of 15
  evidence: &accuracy [best-of-k/figure3_accuracy_difference, best-of-k/table2_accuracy]
  holds: Best-of-10, 20, 50 and 100 each lead by more than 0.001 on more than half of the datasets. Against the printed column a lead must exceed its rounding, 0.005.
  in_part: At least one of them does.
  seeded: true
  gist: Best-of-K beats RPND on most datasets
lead:
  statement: With logistic regression, Best-of-5 is more accurate than RPND on average
  paper: "+0.015"
  evidence: *accuracy
  holds: Its lead is between 0.010 and 0.020, and the interval is above 0.
  in_part: The interval is above 0.
  further_rule: &open If the interval covers both no effect and the paper's value, the verdict is inconclusive.
  seen: true
  seeded: true
  gist: Best-of-5 is more accurate than RPND
time_ratio:
  statement: Best-of-5 on five cores takes less time than RPND
  paper: ratio 0.58
  evidence: &time [best-of-k/figure4_time_ratio, best-of-k/table3_seconds]
  holds: The mean ratio of their times is between 0.44 and 0.72, and the interval is below 1.
  in_part: The interval is below 1.
  further_rule: *open
  seen: true
  gist: Best-of-5 is quicker
  caveat: &programmed depends on how RPND is programmed, and ours is not the paper's code
large:
  statement: Best-of-5 saves most time on the large datasets
  paper: letter, krkopt
  evidence: *time
  holds: letter and krkopt, which the paper names, are among the three datasets with the lowest ratio.
  in_part: Both are in the lower half.
  caveat: *programmed
rises:
  statement: With logistic regression, accuracy rises with K
  paper: rises
  evidence: *accuracy
  holds: The interval of Best-of-100's lead over Best-of-1 is above 0, and the mean never falls by more than 0.001 from one K to the next.
  in_part: The interval is above 0.
  seeded: true
comparable:
  statement: With CART, Best-of-K and RPND are comparable
  paper: no figure
  evidence: &table2 [best-of-k/table2_accuracy]
  holds: For each K the mean difference is at most 0.01, the paper's last digit. If an interval then reaches beyond 0.03, the verdict is inconclusive.
  in_part: That is so for at least one K.
  seen: true
  seeded: true
falls:
  statement: With CART, accuracy falls slightly with K on some datasets
  paper: some
  evidence: *table2
  holds: On two datasets or more, Best-of-100 is below Best-of-1 by more than 0.001 and two standard errors over the seeds, and by at most 0.03.
  in_part: That is so on one.
  seeded: true
spread:
  statement: Accuracy varies more between trees for logistic regression than for CART
  paper: Figure 2
  evidence: [best-of-k/figure2_density]
  holds: The interval of the ratio of standard deviations in Figure 2 is above 1.1. It comes from 1,000 resamples of the trees.
  in_part: It is above 1.
best_of_k_cells:
  statement: Best-of-K reaches the accuracies of Table 2
  paper: 120 values that can be read
  evidence: &against [best-of-k/table2_accuracy, best-of-k/analysis/accuracy_against_published]
  holds: &agree At least five sixths of the printed values that can be read are within 0.03 of ours.
  in_part: More than half are.
  seen: true
  seeded: true
  gist: Best-of-K reaches the printed accuracies
gain_from_k:
  statement: The gain from Best-of-1 to Best-of-100 is that of Table 2
  paper: 18 rows in which both can be read
  evidence: [best-of-k/analysis/gain_against_published]
  holds: Our gains correlate with the printed ones by at least 0.9, and their mean error is at most two thirds of that of predicting no gain.
  in_part: Their mean error is less than that of predicting no gain.
  seen: true
  seeded: true
  caveat: this test was chosen after the results were known
rpnd_cells:
  statement: RPND reaches the accuracies of Table 2
  paper: 18 values that can be read
  evidence: *against
  holds: *agree
  in_part: More than half are.
  seen: true
  seeded: true
speedup:
  statement: K cores make Best-of-K nearly K times faster
  paper: close to K
  evidence: [best-of-k/table3_seconds]
  holds: For each learner and K, Best-of-1's time in Table 3 is at least two thirds of Best-of-K's, averaged over the datasets.
  in_part: It is more than half.
  seen: true
  caveat: depends on the implementation
validation:
  statement: Choosing by training error is good enough in general
  paper: no figure
  evidence: [beyond/analysis/validation]
  holds: With both learners, choosing the best of 10 on a held-out quarter gains at most 0.01 on average.
  in_part: That is so with one learner.
  seen: true
  seeded: true
uniform:
  statement: The sampler draws every tree equally often
  paper: proved by Furnas
  evidence: [sensitivity/analysis/evenness]
  holds: With 4, 5 and 6 classes, every tree occurs, and a chi-squared test gives p of at least 0.001.
  seen: true
uneven:
  statement: Splitting at random at each node favours some trees
  paper: no figure
  evidence: [sensitivity/analysis/evenness]
  holds: A chi-squared test gives p below 0.001 with 4, 5 and 6 classes.
  in_part: It does for one of them.
  seen: true
linear:
  statement: The sampler's time is linear in the classes
  paper: O(c)
  evidence: [sensitivity/analysis/sampler_seconds]
  holds: From 32 to 8,192 classes, the fastest of five timings grows with an exponent of at most 1.2.
  in_part: The exponent is at most 1.5.
  seen: true
  caveat: depends on the implementation, and ours adds a sort

hierarchy_wins: &f1
  statement: The hierarchy wins on most datasets
  paper: 23 of 26; 22 on the 25 public datasets
  evidence: [mental-images/table3_f1, mental-images/analysis/permutations]
  holds: It has the higher F1, at four decimals, on at least 19 of the 25 public datasets. That keeps two thirds of the paper's lead over a coin.
  in_part: It does on more than half, and the interval of its lead is above 0.
  further_rule: The nested selection decides. A claim that holds there must also hold under all permutations but one, or it holds only in part. A claim that holds only under a best-on-test selection holds in part.
  seen: true
  seeded: true
  miss: &ours in our reconstruction
mean_gain:
  <<: *f1
  statement: The hierarchy closes 13% of the gap to a perfect F1
  paper: 0.1283; 0.1297 on the 25 public datasets
  holds: The mean Gain is within a third of 0.1297, and its interval is above 0. A dataset whose flat F1 is 1 has no Gain.
  in_part: &above The interval is above 0. If it covers both 0 and the paper's value, the verdict is inconclusive.
mean_delta:
  <<: *f1
  statement: The hierarchy raises F1 by 0.013 on average
  paper: 0.0144; 0.0131 on the 25 public datasets
  holds: The mean Δr is within a third of 0.0131, and its interval is above 0.
  in_part: *above
largest_gains:
  <<: *f1
  statement: Gain is largest on Shuttle and Vowel
  paper: 0.6326 and 0.5990
  holds: Both Gains are positive and among the three largest.
  in_part: One of them is.
largest_rise:
  <<: *f1
  statement: F1 rises most on Cleveland
  paper: "0.0611"
  holds: Its Δr is positive and among the three largest.
  in_part: It is positive and in the upper half.
worst_gain:
  <<: *f1
  statement: Gain is worst on Optdigits
  paper: "−0.0675"
  holds: Its Gain is negative and among the three lowest.
  in_part: It is negative and in the lower half.
flat_cells: &f1_cells
  <<: *f1
  statement: The flat classifier reaches the F1 of Table 3
  paper: mean 0.765 on the 25 public datasets
  evidence: [mental-images/table3_f1, mental-images/analysis/f1_against_published]
  holds: *agree
  in_part: More than half are.
hierarchy_cells:
  <<: *f1_cells
  statement: The hierarchy reaches the F1 of Table 3
  paper: mean 0.778 on the 25 public datasets
far_image:
  statement: Optdigits' image of 4 is far from those of 3 and 8
  paper: Figure 1
  evidence: [mental-images/figure1_mental_images]
  holds: Both L1 distances between the pictures of Figure 1 are at least 1.25 times that between 3 and 8.
  in_part: Both are larger than it.
  miss: *ours
best_tree:
  statement: The score finds the best tree in most cases
  paper: no figure
  evidence: [mental-images/analysis/trees]
  holds: On more than half of the datasets, its tree's F1 is within 0.005 of the best balanced tree that was tried.
  in_part: The interval of its lead over the average balanced tree is above 0.
  miss: *ours
split_scores:
  statement: Shuttle's split scores fall off as in Tables 1 and 2
  paper: Tables 1 and 2
  evidence: [mental-images/table1_root_splits, mental-images/table2_splits]
  holds: In each of the three printed nodes, every score's share of the node's best is within a factor of 1.1 of the paper's share at the same rank.
  in_part: That is so in one node.
  seen: true
  miss: *ours
root_split:
  statement: Shuttle's first split is the one in Table 1
  paper: "{0, 5, 6} | {1, 2, 3, 4}"
  evidence: [mental-images/table1_root_splits]
private_data:
  statement: The hierarchy wins on the Alzheimer data
  paper: Δr 0.0472
  evidence: [mental-images/table3_f1]
  holds: With a copy of the data, Δr is within a third of 0.0472, and its interval over the folds is above 0.
  in_part: *above
  miss: *ours
