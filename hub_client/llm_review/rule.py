"""The rule for findings from an LLM review."""

from hub_core.scan.rules import Rule

# The level is never `block`: a model can be wrong, or be manipulated by the text it reviews.
RULE = Rule(
    "llm-opinion",
    "review",
    "Flagged by a language model",
    "With `scan --llm`, a model reviewed the skill and quoted this text, which occurs in it. "
    "The reason is the model's own, and may be wrong. The gate uses no model.",
    "Review the quoted text in context.",
    ("AST01", "AST08"),
)
