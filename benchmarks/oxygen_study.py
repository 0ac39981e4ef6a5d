"""Times the oxygen study of examples/oxygen.toml: three learners, tuned in nested folds.

Under each split, each learner's grid is searched on the ten folds of the training set, and again
on three folds inside each of those. Python fits every candidate, through GridSearchCV; Thalweg
scores all the tree counts of a candidate from one fit. Each tuned learner is then explained,
except AdaBoost in Python, which shap's TreeExplainer does not support.
"""

from support.design import read_design
from support.study_comparison import compare_study

if __name__ == "__main__":
    compare_study(read_design("oxygen.toml", __doc__), __doc__)
