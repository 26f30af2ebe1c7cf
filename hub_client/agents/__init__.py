"""What each agent loads, from where, and under which conditions."""
