"""Account services: authentication, authorization, owners, tokens and key chains."""
