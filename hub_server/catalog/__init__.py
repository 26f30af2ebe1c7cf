"""Skills and releases: publishing, queries, owner actions, recalls and moderation."""
