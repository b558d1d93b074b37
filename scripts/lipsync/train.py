"""Fits the lip-sync network to the clips that fit.ts made. network.ts runs the same sums."""

import base64
import json
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np  # noqa: E402

DENSE, MEMORY = 96, 64
STEPS, BATCH, SPAN = 6000, 64, 48
RATE, DECAY, DROPOUT, NOISE = 5e-3, 0.05, 0.1, 0.15
# A mouth takes time to move. A network that learns to glide needs no filter after it, which would add delay.
GLIDE = np.float32([1, 3, 4, 3, 1]) / 12

folder, output = sys.argv[1:3]
clips, context, visemes = map(int, sys.argv[3:])
labels = np.fromfile(f"{folder}/labels", np.uint8).reshape(clips, -1)
features = np.fromfile(f"{folder}/features", np.float32).reshape(*labels.shape, -1)
features = np.pad(features, ((0, 0), (context - 1, 0), (0, 0)))
random = np.random.default_rng(1)

shapes = {
    "dense": (context * features.shape[2], DENSE),
    "gates": (DENSE, 3 * MEMORY),
    "memory": (MEMORY, 3 * MEMORY),
    "output": (MEMORY, visemes),
}
# Each layer's last row is its bias.
layers = {
    name: np.vstack([random.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)]).astype(np.float32)
    for name, (rows, columns) in shapes.items()
}


def apply(name, inputs):
    return inputs @ layers[name][:-1] + layers[name][-1]


def slope(inputs, errors):
    return np.vstack([inputs.T @ errors, errors.sum(0)])


def learn(inputs, wanted, state):
    """One span through a dense layer, a GRU and a softmax, and back. Gives the loss, the slopes and the new state."""
    dense = apply("dense", inputs)
    passed = (dense > 0) * (random.random(dense.shape, np.float32) > DROPOUT) * np.float32(1 / (1 - DROPOUT))
    dense *= passed
    gates = apply("gates", dense).reshape(SPAN, BATCH, -1)
    states, kept = [state], []
    for gate in gates:
        recalled = apply("memory", states[-1])
        opened = 0.5 + 0.5 * np.tanh(0.5 * (gate[:, : 2 * MEMORY] + recalled[:, : 2 * MEMORY]))
        reset, keep, recalled = opened[:, :MEMORY], opened[:, MEMORY:], recalled[:, 2 * MEMORY :]
        fresh = np.tanh(gate[:, 2 * MEMORY :] + reset * recalled)
        states.append(fresh + keep * (states[-1] - fresh))
        kept.append((reset, keep, recalled, fresh))
    after = np.concatenate(states[1:])
    errors = np.exp(apply("output", after))
    errors /= errors.sum(1, keepdims=True)
    loss = -(wanted * np.log(errors + 1e-9)).sum(1).mean()
    errors = (errors - wanted) / len(wanted)

    from_output = (errors @ layers["output"][:-1].T).reshape(SPAN, BATCH, -1)
    gate_errors, memory_errors, error = np.empty_like(gates), np.empty_like(gates), 0
    for t in reversed(range(SPAN)):
        reset, keep, recalled, fresh = kept[t]
        error = error + from_output[t]
        of_fresh = error * (1 - keep) * (1 - fresh * fresh)
        of_reset = of_fresh * recalled * reset * (1 - reset)
        of_keep = error * (states[t] - fresh) * keep * (1 - keep)
        gate_errors[t] = np.hstack([of_reset, of_keep, of_fresh])
        memory_errors[t] = np.hstack([of_reset, of_keep, of_fresh * reset])
        error = error * keep + memory_errors[t] @ layers["memory"][:-1].T
    gate_errors = gate_errors.reshape(len(inputs), -1)
    slopes = {
        "dense": slope(inputs, (gate_errors @ layers["gates"][:-1].T) * passed),
        "gates": slope(dense, gate_errors),
        "memory": slope(np.concatenate(states[:-1]), memory_errors.reshape(len(inputs), -1)),
        "output": slope(after, errors),
    }
    return loss, slopes, states[-1]


# Each row of a batch goes through one clip after another, and only at times starts with an empty memory.
spans = labels.shape[1] // SPAN
labels = np.pad(labels, ((0, 0), (len(GLIDE) // 2,) * 2), "edge")
clip, place = random.integers(clips, size=BATCH), random.integers(spans, size=BATCH)
state = np.zeros((BATCH, MEMORY), np.float32)
means, squares = ({name: np.zeros_like(layer) for name, layer in layers.items()} for _ in range(2))
one_hot, losses = np.eye(visemes, dtype=np.float32), []
for step in range(1, STEPS + 1):
    times = np.arange(SPAN)[:, None] + SPAN * place
    frames = features[clip, np.arange(SPAN + context - 1)[:, None] + SPAN * place]
    # A synthesizer says a sound alike each time, and a person never does.
    frames += NOISE * random.standard_normal(frames.shape, np.float32)
    inputs = np.concatenate([frames[i : i + SPAN] for i in range(context)], 2).reshape(SPAN * BATCH, -1)
    wanted = sum(share * one_hot[labels[clip, times + i].ravel()] for i, share in enumerate(GLIDE))
    loss, slopes, state = learn(inputs, wanted, state)
    rate = RATE * min(step / 100, 1) * (1 - step / (STEPS + 1))
    for name, layer in layers.items():  # AdamW
        means[name] += 0.1 * (slopes[name] - means[name])
        squares[name] += 0.01 * (slopes[name] ** 2 - squares[name])
        layer -= rate * (means[name] / (np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8) + DECAY * layer)
    place = (place + 1) % spans
    clip = np.where(place == 0, random.integers(clips, size=BATCH), clip)
    state[(place == 0) & (random.random(BATCH) < 0.5)] = 0
    losses.append(loss)
    if step % 250 == 0:
        print(f"step {step}: loss {np.mean(losses[-250:]):.3f}", flush=True)


def pack(layer):
    """A signed byte for each weight, output by output."""
    scale = float(np.abs(layer).max() / 127)
    weights = base64.b64encode(np.round(layer.T / scale).astype(np.int8).tobytes()).decode()
    return {"outputs": layer.shape[1], "scale": scale, "weights": weights}


with open(output, "w") as file:
    print(json.dumps({name: pack(layer) for name, layer in layers.items()}, indent=2), file=file)
