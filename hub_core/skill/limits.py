"""Size limits of a skill. The error messages are hashed into finding ids."""

from hub_core.errors import LimitExceededError

MIB = 1024 * 1024
MAX_FILE_BYTES = 10 * MIB
MAX_SKILL_BYTES = 50 * MIB
MAX_FILES = 5000
MAX_PATH_BYTES = 512
MAX_ARCHIVE_BYTES = MAX_SKILL_BYTES + 6 * MIB  # room for two headers per file

_HINT = "exclude large or generated files with a `.skillwardignore` file"


class SizeBudget:
    """Counts a skill's files against the limits before their bytes are loaded."""

    def __init__(self) -> None:
        self.file_count = 0
        self.total_bytes = 0

    def add_file(self, path: str, size: int) -> None:
        if size > MAX_FILE_BYTES:
            message = f"`{path}` is over the limit of {MAX_FILE_BYTES // MIB} MiB a file"
        elif self.total_bytes + size > MAX_SKILL_BYTES:
            message = f"`{path}` takes the skill over its limit of {MAX_SKILL_BYTES // MIB} MiB"
        elif self.file_count == MAX_FILES:
            message = f"the skill is over its limit of {MAX_FILES:,} files"
        else:
            self.file_count += 1
            self.total_bytes += size
            return
        raise LimitExceededError(message, hint=_HINT)
