"""The cacheable stages of a scan: the text analysis of one file, and the analysis of all code.

A stage runs on its own collector, which holds nothing but what the cache key covers. Its output is
applied to the skill's collector in the same way whether it was just computed or was stored.
"""
