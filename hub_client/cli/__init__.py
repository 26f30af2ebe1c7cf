"""Commands: thin modules that parse arguments, call the client and print the result."""
