"""Prints reference.json: other libraries' answers on the synthetic scores of eval/synthetic.rs.

pip install pyeer scikit-learn setuptools && python reference.py > reference.json
"""

import json
from collections.abc import Iterator

import numpy as np
from pyeer.eer_info import get_eer_stats  # type: ignore[import-untyped]
from scipy import integrate, optimize, stats  # type: ignore[import-untyped]
from sklearn import metrics  # type: ignore[import-untyped]


def normals(state: int) -> Iterator[float]:
    """Sums of twelve uniform values from a linear congruential generator."""
    while True:
        total = 0
        for _ in range(12):
            state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
            total += state >> 32
        yield total / 2**32 - 6


def verification(seed: int, steps: float) -> dict[str, float]:
    """Scores are rounded down to 1/steps, so that few steps give many ties."""
    noise = normals(seed)
    genuine = np.floor([(2.5 + 1.2 * next(noise)) * steps for _ in range(2000)])
    impostor = np.floor([next(noise) * steps for _ in range(20000)])
    scores = np.concatenate([genuine, impostor])
    labels = np.arange(len(scores)) < len(genuine)
    fmr, gar, _ = metrics.roc_curve(labels, scores, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(labels, scores)
    pyeer = get_eer_stats(list(genuine), list(impostor))
    return {
        "seed": seed,
        "steps": steps,
        "points": len(fmr),
        "auc": metrics.roc_auc_score(labels, scores),
        "eer": optimize.brentq(lambda x: 1 - x - np.interp(x, fmr, gar), 0, 1),
        "gar_at_1_percent": gar[fmr <= 0.01].max(),
        "f1_at_2": metrics.f1_score(labels, scores >= 2 * steps),
        "best_f1": np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300)),
        "pyeer_eer": pyeer.eer,
        "pyeer_zero_fmr": pyeer.fmr0,
    }


def identification() -> list[float]:
    """300 probes of 30 subjects, at ranks 1 to 10."""
    noise = normals(3)
    scores = [[next(noise) + 2 * (s == p % 30) for s in range(30)] for p in range(300)]
    truth = np.arange(300) % 30
    return [metrics.top_k_accuracy_score(truth, scores, k=k) for k in range(1, 11)]


def binomial(events: int, trials: int) -> list[float]:
    both = stats.binomtest(events, trials).proportion_ci()
    upper = stats.binomtest(events, trials, alternative="less").proportion_ci().high
    return [events, trials, both.low, both.high, upper]


def d_sys(shift: float) -> list[float]:
    """The defining integral, for two unit normals."""

    def weighted(s: float) -> float:
        ratio = np.exp(shift * s - shift**2 / 2)
        return float(stats.norm.pdf(s - shift) * (2 * ratio / (1 + ratio) - 1))

    return [shift, integrate.quad(weighted, shift / 2, 20)[0]]


COUNTS = [(0, 200), (3, 200), (200, 200), (54, 490835), (0, 10**7), (3 * 10**6, 10**7)]
answers = {
    "verification": [verification(1, 1e6), verification(2, 4)],
    "ranks": identification(),
    "binomial": [binomial(*counts) for counts in COUNTS],
    "d_sys": [d_sys(shift) for shift in (0.1, 0.5, 2, 6)],
}
print(json.dumps(answers, indent=1))
