"""Classification of hosts, variables and paths, shared by the code and prose analyses."""

# Represents a substring that is only known at run time. It is a letter, so that text that contains
# it still parses in every language.
UNKNOWN_SEGMENT = "\u01c2"
