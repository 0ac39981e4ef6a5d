"""Times the effluent study of examples/effluent.toml: three selectors and five learners.

For each target and split ratio, each selector runs once per fold and once on the training set, and
the learners are fitted to each selection. Recursive elimination drops one feature at a time, using
a forest of 100 trees. Each learner is then explained on its best cross-validated feature set.
"""

from support.design import read_design
from support.study_comparison import compare_study

if __name__ == "__main__":
    compare_study(read_design("effluent.toml", __doc__), __doc__)
