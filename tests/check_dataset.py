"""Steps every frame of a data set in NumPy, and holds it to the next."""

import sys

import numpy as np

data = np.load(sys.argv[1])
assert data["version"] == 1
assert not set(data["train_rule"]) & set(data["test_rule"])

samples = steps = 0
for part in ("train", "test"):
    names = ("frames", "rule", "birth", "survival", "seed")
    for frames, rule, birth, survival, _ in zip(*(data[f"{part}_{name}"] for name in names), strict=True):
        counts = ["".join(map(str, np.flatnonzero(each))) for each in (birth, survival)]
        assert rule == f"B{counts[0]}/S{counts[1]}"
        assert abs(frames[0].mean() - data["density"]) < 0.25
        around = sum(np.roll(frames, (y, x), (1, 2)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - frames
        assert (np.where(frames, survival[around], birth[around])[:-1] == frames[1:]).all(), rule
        samples += 1
        steps += len(frames) - 1

assert len({*data["train_seed"], *data["test_seed"]}) == samples
print(f"{samples} samples, {steps} steps")
