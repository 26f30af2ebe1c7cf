"""A linear layer followed by a maximum over tokens, with a sparse backward pass."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


class PooledLinear(torch.autograd.Function):
    """One token per channel has a gradient. Using only that token halves the layer's cost."""

    @staticmethod
    def forward(state: Any, inputs: Tensor, weight: Tensor, mask: Tensor) -> Tensor:
        maximums, positions = functional.linear(inputs, weight).add_((mask - 1) * 1e4).max(1)
        state.save_for_backward(inputs, weight, positions)
        return maximums

    @staticmethod
    def backward(state: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        inputs, weight, positions = (tensor.detach() for tensor in state.saved_tensors)
        tokens = inputs.flatten(0, 1)
        token_indexes = positions + torch.arange(len(inputs))[:, None] * inputs.shape[1]
        weight_gradient = functional.embedding_bag(
            token_indexes.T, tokens, mode="sum", per_sample_weights=gradient.T.contiguous()
        )
        sorted_indexes, order = token_indexes.flatten().sort()
        input_gradient = functional.embedding_bag(
            order % len(weight),
            weight,
            torch.searchsorted(sorted_indexes, torch.arange(len(tokens))),
            mode="sum",
            per_sample_weights=gradient.flatten()[order],
        )
        return input_gradient.view_as(inputs), weight_gradient, None
