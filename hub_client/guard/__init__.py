"""The guard: hooks that check each skill inside the agent that loads it.

An agent runs `hook` before every tool call, so it and the modules that it imports use only the
parts of the standard library that load quickly. Everything else runs in `worker`.
"""
