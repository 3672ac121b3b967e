"""PCA, SVD and NMF. Each gives its components as weights on the columns' scores, one to a row."""

import warnings

import numpy as np

_MOST_NMF_COMPONENTS = 10


def pca(covariances: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(covariances).eigenvectors.T[::-1]


def svd(covariances: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Of the columns scaled but not centred, which is all that tells it from PCA.

    `means` are in standard deviations. The small matrix here has the same cross products as the
    table, and so the same right singular vectors.
    """
    variances, axes = np.linalg.eigh(covariances)
    root = np.sqrt(variances.clip(0))[:, None] * axes.T
    return np.linalg.svd(np.vstack([root, means]), full_matrices=False).Vh


def nmf(sample: np.ndarray, seed: int) -> np.ndarray:
    """`sample` is scaled, and shifted so that nothing is negative.

    A row's coordinates in the fitted basis are found by least squares, without the bound at 0.
    That keeps a substitute a weighted sum, which Spark can compute and scale exactly.
    """
    return np.linalg.pinv(nmf_basis(sample, seed).T, rcond=1e-8)


def nmf_basis(sample: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.decomposition import NMF

    # With as many components as columns, NMF would just hand the columns back.
    rank = min((sample.shape[1] + 1) // 2, _MOST_NMF_COMPONENTS, len(sample))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a basis that has not quite converged serves as well
        return NMF(rank, init="nndsvda", random_state=seed).fit(sample).components_
