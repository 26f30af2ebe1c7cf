"""Operator commands: backups, restores, moves, repairs, key rotation and mirror export."""
