"""Entry points: where a skill runs code or gains permissions without a decision by the model."""
