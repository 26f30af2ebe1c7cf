"""The optimizers and their learning rate schedule."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import LambdaLR

_WARM_UP_STEPS = 40


class Muon(torch.optim.Optimizer):
    """Orthogonalized momentum. `torch.optim.Muon` computes in bfloat16, which is slow on a CPU."""

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.1), 0.9)
                update /= update.norm() + 1e-7
                is_tall = len(update) > update.shape[1]
                update = update.T if is_tall else update  # for the smaller Gram matrix
                for _ in range(4):  # Newton-Schulz iteration
                    gram = update @ update.T
                    update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
                update = update.T if is_tall else update
                matrix.mul_(1 - 0.03 * group["lr"]).sub_(update, alpha=group["lr"])


def create_training_step(model: nn.Module, step_count: int) -> Callable[[Tensor], None]:
    """Return a function that minimizes a loss by one step."""
    parameters = dict(model.named_parameters())
    offsets = parameters.pop("offsets.weight", None)
    names = [name for name in parameters if name.endswith("weight") and name != "output.weight"]
    matrices = [parameters.pop(name) for name in names]
    optimizers = [Muon(matrices, {"lr": 0.01}), torch.optim.AdamW(parameters.values(), 0.003)]
    if offsets is not None:
        optimizers.append(torch.optim.SparseAdam([offsets], 0.02, eps=1e-4))

    def compute_rate_factor(step: int) -> float:
        return max(0, min((step + 1) / _WARM_UP_STEPS, 1, 1.3 * (1 - step / step_count)))

    schedules = [LambdaLR(optimizer, compute_rate_factor) for optimizer in optimizers]

    def run_step(loss: Tensor) -> None:
        loss.backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()

    return run_step
