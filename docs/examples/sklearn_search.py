"""Two of scikit-learn's searches, to be checked with `--returns nearest`."""

from sklearn.neighbors import NearestNeighbors


def search(algorithm, points, queries):
    index = NearestNeighbors(n_neighbors=1, algorithm=algorithm).fit(points)
    return index.kneighbors(queries, return_distance=False)[:, 0]


def brute(prototypes, labels, queries):
    return search("brute", prototypes, queries)


def kd_tree(prototypes, labels, queries):
    return search("kd_tree", prototypes, queries)
