"""The classifier in NumPy: soi check docs/examples/spheres_numpy.py:discriminant"""

import numpy as np
from scipy.spatial.distance import cdist


def discriminant(prototypes, labels, queries):
    opposite = labels[:, None] != labels
    radii = np.where(opposite, cdist(prototypes, prototypes), np.inf).min(axis=1)
    return np.maximum(1 - cdist(queries, prototypes) / radii, 0) @ labels
