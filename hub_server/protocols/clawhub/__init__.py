"""ClawHub's API, as the `clawhub` command and `openclaw skills` use it."""
