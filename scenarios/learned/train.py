"""Fits the network to the training split of the given MP files, and writes weights.npz."""

import sys

import numpy

from model import Array, chebyshev, features, forward

CELLS_PER_MAP, HIDDEN, STEPS_PER_MAP, BATCH = 100, 64, 4, 256
random = numpy.random.default_rng(1)


def examples(paths: list[str]) -> tuple[Array, Array]:
    inputs, detours = [], []
    for path in paths:
        stacks = numpy.load(path)
        for free, marked, negated in zip(stacks["arr_0"], stacks["arr_1"], stacks["arr_3"]):
            goal = (int(marked.argmax()) % free.shape[1], int(marked.argmax()) // free.shape[1])
            reachable = numpy.flatnonzero(-negated < free.size)
            cells = random.choice(reachable, CELLS_PER_MAP)
            inputs.append(features(free > 0, goal)[cells])
            detours.append((-negated - chebyshev(free.shape, goal)).ravel()[cells])
    return numpy.concatenate(inputs), numpy.concatenate(detours).astype(numpy.float32)


def train(inputs: Array, detours: Array) -> dict[str, Array]:
    """Gradient descent on the absolute error."""
    shapes = {"first": (inputs.shape[1], HIDDEN), "bias": (HIDDEN,), "second": (HIDDEN,)}
    weights = {name: 0.1 * random.standard_normal(shape, numpy.float32)
               for name, shape in shapes.items()}
    for rate in numpy.linspace(0.2, 0, STEPS_PER_MAP * len(inputs) // CELLS_PER_MAP).tolist():
        chosen = random.integers(len(inputs), size=BATCH)
        hidden, guessed = forward(weights, inputs[chosen])
        step = rate / BATCH * numpy.sign(guessed - detours[chosen])
        back = numpy.outer(step, weights["second"]) * (hidden > 0)
        weights["second"] -= step @ hidden
        weights["first"] -= inputs[chosen].T @ back
        weights["bias"] -= back.sum(axis=0)
    return weights


if __name__ == "__main__":
    inputs, detours = examples(sys.argv[1:])
    weights = train(inputs, detours)
    numpy.savez("weights.npz", **weights)
    print(f"mean error in steps: {abs(forward(weights, inputs)[1] - detours).mean():.2f}, "
          f"where Chebyshev's is {detours.mean():.2f}")
