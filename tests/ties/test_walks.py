"""The kernels of walk2friends against plain versions."""

import numpy as np
from scipy.special import expit

from socialink.ties import walks
from socialink.ties.walks import DIMENSIONS, LENGTH, NEGATIVE_DRAWS, NEGATIVES_PER_CONTEXT, WINDOW


def test_a_walk_follows_the_edge_that_its_chance_picks():
    edges = [[2, 3, 3], [3], [0], [0, 0, 1]]
    chance = np.random.default_rng(0).random((2, 30))
    start, to = np.cumsum([0, *map(len, edges)]), np.concatenate(edges).astype(np.int32)
    for node, walk in enumerate(walks._walks(np.arange(2), chance, start, to)):
        expected = [node]
        for die in chance[node, 1:]:
            choices = edges[expected[-1]]
            expected.append(choices[int(die * len(choices))])
        assert walk.tolist() == expected


def test_learning_is_skip_gram_with_pooled_negatives():
    random, nodes, rate = np.random.default_rng(0), 12, 0.02
    walk = random.integers(nodes, size=(1, LENGTH), dtype=np.int32)
    spans = random.integers(1, WINDOW + 1, walk.shape)
    negatives = random.integers(nodes, size=(1, LENGTH, NEGATIVE_DRAWS), dtype=np.int32)
    learnt = random.normal(0, 0.1, (2, nodes, DIMENSIONS)).astype(np.float32)
    vectors, contexts = expected = learnt.astype(float)
    for step, node in enumerate(walk[0]):
        near = [walk[0, at] for at in range(LENGTH) if 0 < abs(at - step) <= spans[0, step]]
        weight = len(near) * NEGATIVES_PER_CONTEXT / NEGATIVE_DRAWS
        examples = [(other, 1, 1) for other in near] + [(other, 0, weight) for other in negatives[0, step]]
        change = np.zeros(DIMENSIONS)
        for other, label, counts in examples:
            slope = rate * counts * (label - expit(vectors[node] @ contexts[other]))
            change += slope * contexts[other]
            contexts[other] += slope * vectors[node]
        vectors[node] += change
    walks._learn(walk, spans, negatives, rate, *learnt)
    np.testing.assert_allclose(learnt, expected, atol=1e-4)


def test_cosines_are_products_of_rows():
    random = np.random.default_rng(0)
    vectors, (a, b) = (
        random.random((9, DIMENSIONS), np.float32),
        random.integers(9, size=(2, 20), dtype=np.int32),
    )
    np.testing.assert_allclose(walks.cosines(vectors, a, b), (vectors[a] * vectors[b]).sum(axis=1), rtol=1e-5)
