"""The JSON structures of a snapshot, and of the messages between the hook and the worker."""

from typing import TypedDict


class IndexedSkill(TypedDict):
    """A skill, a plugin or a command file."""

    label: str
    names: list[str]  # by which the agent invokes it, normalized
    paths: list[str]  # its real path, then the paths that lead to it through symlinks
    is_movable: bool  # False for a plugin that the agent installed, and would download again
    has_clawhub_record: bool  # ClawHub's own client installed it


class SkillIndex(TypedDict):
    skills: list[IndexedSkill]
    roots: list[str]  # the agent's search paths
    watched: dict[str, int | None]  # signatures of the paths that determine `skills`
    environment: dict[str, str | None]  # the variables that determine it
    inputs: list[str]  # the files that decisions depend on, which need not exist
    protected: list[str]  # the paths whose modification can disable the guard


class CachedDecision(TypedDict):
    signature: int | None  # of the skill's files and the inputs, taken before the check
    expires: float | None  # Unix seconds
    kind: str  # of the refusal; empty if the skill may be used
    message: str


class RemovedSkill(TypedDict):
    skill: IndexedSkill
    sessions: list[str]  # those that may have loaded it
    message: str


class SnapshotData(TypedDict):
    key: str
    index: SkillIndex
    decisions: dict[str, CachedDecision]  # by real path
    sessions: list[str]  # ids, the latest last
    removed: list[RemovedSkill]


class WorkerRequest(TypedDict):
    agent: str
    directory: str
    session: str
    is_session_start: bool
    names: list[str]
    paths: list[str]


class WorkerResponse(TypedDict, total=False):
    messages: list[str]  # refusals of a use, or notices at the start of a session
    has_removed_skills: bool
    error: str
