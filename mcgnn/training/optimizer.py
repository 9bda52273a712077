"""The weights' way through training: Adam, its schedule, the running average and the best weights so far."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from mcgnn.config import Config
from mcgnn.devices import release_memory
from mcgnn.features.batching import collate
from mcgnn.features.examples import Example
from mcgnn.nn.network import Network
from mcgnn.training.loss import loss_of

_WARM_UP = 0.06  # of all steps
_AVERAGE_EVERY = 4  # steps
_RELEASE_EVERY = 12  # steps
_AVERAGED_SHARE = 0.15  # of the steps so far
_STATISTICS = re.compile(r"\.(running_mean|running_var|num_batches_tracked)$")


class Optimizer:
    def __init__(self, network: Network, config: Config, steps: int) -> None:
        self.network, self.config, self.steps = network, config, steps
        self.chunk = config.batch_size
        self.weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.average = {name: weight.detach().clone() for name, weight in self.weights.items() if config.averaging}
        self.best: dict[str, Tensor] = {}
        kinds: dict[tuple[float, float], list[Tensor]] = {}
        for name, weight in self.weights.items():
            peak = config.encoder_learning_rate if name.startswith("embedding.encoder.") else config.learning_rate
            kinds.setdefault((peak, config.weight_decay if weight.dim() > 1 else 0.0), []).append(weight)
        groups = [{"params": own, "peak": peak, "weight_decay": decay} for (peak, decay), own in kinds.items()]
        self._adam = torch.optim.AdamW(groups, fused=True)

    def step(self, examples: Sequence[Example], number: int) -> float:
        """Learn from `examples` as step `number`, counted from 0. Returns their summed loss."""
        share = 1.0
        if self.config.schedule == "linear":
            share = min((number + 1) / (_WARM_UP * self.steps + 1), (1 - number / self.steps) / (1 - _WARM_UP), 1)
        for group in self._adam.param_groups:
            group["lr"] = share * group["peak"]
        loss = self._learn(examples, number)
        if (number + 1) % _AVERAGE_EVERY == 0 or number + 1 == self.steps:
            rate = min(1, _AVERAGE_EVERY / (_AVERAGED_SHARE * (number + 1)))
            for name, average in self.average.items():
                average.lerp_(self.weights[name].detach(), rate)
        if number % _RELEASE_EVERY == 0:
            release_memory()
        return loss

    def _learn(self, examples: Sequence[Example], number: int) -> float:
        """The chunks halve for good whenever the GPU runs out of memory."""
        while True:
            try:
                loss = self._gradients(examples, number)
                if torch.nn.utils.clip_grad_norm_(self.weights.values(), 5.0, foreach=True).isfinite():
                    self._adam.step()
                self._adam.zero_grad()
                return loss
            except torch.OutOfMemoryError:
                if self.chunk == 1:
                    raise
            # Outside the handler, whose traceback keeps the failed batch's tensors alive.
            self.chunk = (self.chunk + 1) // 2
            self._adam.zero_grad()
            for state in self._adam.state.values():
                if "exp_avg_sq" not in state:  # Adam makes this last, and would never finish a state that it began
                    state.clear()
            torch.cuda.empty_cache()

    def _gradients(self, examples: Sequence[Example], number: int) -> float:
        """Accumulate over chunks."""
        self.network.train()
        device = next(iter(self.weights.values())).device
        chance = random.Random(f"{self.config.seed} step {number}")
        torch.manual_seed(chance.getrandbits(63))
        total = 0.0
        for start in range(0, len(examples), self.chunk):
            batch = collate(examples[start : start + self.chunk], self.network.scheme.categories, device)
            loss = loss_of(self.network, batch, chance)
            (loss / len(examples)).backward()  # type: ignore[no-untyped-call]
            total += loss.item()
        return total

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Let the network use the averaged weights for a while."""
        self._exchange()
        try:
            yield
        finally:
            self._exchange()

    def _exchange(self) -> None:
        for name, average in self.average.items():
            self.average[name], self.weights[name].data = self.weights[name].data, average

    def keep_as_best(self) -> None:
        self.best = {name: tensor.to("cpu", copy=True) for name, tensor in self._changing().items()}

    def restore_best(self) -> None:
        self.network.load_state_dict(self.best, strict=False)

    def _changing(self) -> dict[str, Tensor]:
        """The weights that learn, and the statistics of batch normalisation."""
        state = self.network.state_dict()
        return {name: state[name] for name in state if name in self.weights or _STATISTICS.search(name)}

    def state(self) -> dict[str, Tensor]:
        parts = {"weights": self._changing(), "average": self.average, "best": self.best}
        for name, weight in self.weights.items():
            parts[f"adam {name}"] = self._adam.state.get(weight, {})
        return {f"{part}/{name}": tensor for part, tensors in parts.items() for name, tensor in tensors.items()}

    def load_state(self, state: dict[str, Tensor]) -> None:
        current = self._changing()
        for key, tensor in state.items():
            part, name = key.split("/")
            if part == "best":
                self.best[name] = tensor.clone()
            elif part in ("weights", "average"):
                (current if part == "weights" else self.average)[name].copy_(tensor)
            else:
                weight = self.weights[part.removeprefix("adam ")]
                self._adam.state[weight][name] = tensor.to(weight.device, copy=True)
