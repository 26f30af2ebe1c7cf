"""The role policy: access to skills by pattern, from a YAML file that the operator loads."""

import difflib
import re
from collections.abc import Collection

import yaml
from msgspec import Struct, field
from sqlalchemy import delete, select

from hub_core.schemas.accounts import AccessLevel
from hub_core.text_files import decode_text, reject_no_break_spaces
from hub_server.accounts.authorization import OPERATOR_NAME
from hub_server.accounts.key_chains import disable_unauthorized_keys
from hub_server.accounts.users import find_user
from hub_server.context import Transaction
from hub_server.errors import BadRequestError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import GrantRow, KeyRow, RoleHolderRow

_FORMAT_VERSION = 1
_MAX_BYTES = 1024 * 1024
_MAX_DEPTH = 4
_MAX_PATTERNS = 500  # in total; each adds a term to its holders' queries
_GRANTABLE_LEVELS: tuple[AccessLevel, ...] = ("read", "publish")
_PATTERN = re.compile(r"[a-z0-9*-]{1,64}/[a-z0-9*-]{1,64}")
_UNCHANGED_HINT = "the current policy is unchanged"


class RolePolicy(Struct):
    version: int = _FORMAT_VERSION
    roles: dict[str, dict[AccessLevel, list[str]]] = field(default_factory=dict)
    users: dict[str, list[str]] = field(default_factory=dict)


def parse_policy(source: bytes) -> RolePolicy:
    """Parse strictly: an ignored typo would silently grant or keep access."""
    document = _parse_mapping(_compose_yaml(source), ("version", "roles", "users"))
    if "version" in document and (version := _parse_string(document["version"])) != str(
        _FORMAT_VERSION
    ):
        raise _create_policy_error(
            document["version"], f"this skillward reads version {_FORMAT_VERSION}, not `{version}`"
        )
    roles = {
        name: _parse_role(node) for name, node in _parse_mapping(document.get("roles")).items()
    }
    if sum(len(patterns) for role in roles.values() for patterns in role.values()) > _MAX_PATTERNS:
        raise _create_policy_error(
            document["roles"], f"there are more than {_MAX_PATTERNS} patterns"
        )
    users = {
        user: sorted({_parse_choice(item, roles, "role") for item in _parse_list(node)})
        for user, node in _parse_mapping(document.get("users")).items()
    }
    return RolePolicy(roles=roles, users=users)


def store_policy(tx: Transaction, policy: RolePolicy) -> None:
    # Anyone who later signed up under an unused name would get its roles.
    if unknown := [name for name in policy.users if find_user(tx, name) is None]:
        raise BadRequestError(
            f"the policy references the unknown user `{unknown[0]}`",
            hint=f"add them with `skillward admin add-user`; {_UNCHANGED_HINT}",
        )
    tx.execute(delete(GrantRow))
    tx.execute(delete(RoleHolderRow))
    tx.add_all(
        GrantRow(role=role, level=level, pattern=pattern)
        for role, grants in policy.roles.items()
        for level, patterns in grants.items()
        for pattern in patterns
    )
    tx.add_all(
        RoleHolderRow(user_name=user, role=role)
        for user, roles in policy.users.items()
        for role in roles
    )
    shared_keys = select(KeyRow.holder).where(KeyRow.holder.not_in([KeyRow.owner, OPERATOR_NAME]))
    for holder in tx.scalars(shared_keys.distinct()).all():
        disable_unauthorized_keys(tx, holder)
    log_event(tx, OPERATOR_NAME, "registry.policy", ", ".join(policy.roles))


def load_policy(tx: Transaction) -> RolePolicy:
    policy = RolePolicy()
    for grant in tx.scalars(select(GrantRow).order_by(GrantRow.role, GrantRow.pattern)):
        policy.roles.setdefault(grant.role, {}).setdefault(grant.level, []).append(grant.pattern)
    for holder in tx.scalars(select(RoleHolderRow).order_by(*RoleHolderRow.__table__.primary_key)):
        policy.users.setdefault(holder.user_name, []).append(holder.role)
    return policy


def _compose_yaml(source: bytes) -> yaml.Node:
    """Parse to YAML nodes, which keep line numbers and duplicate keys, and run no code."""
    if len(source) > _MAX_BYTES:
        raise BadRequestError(
            f"the policy is larger than {_MAX_BYTES:,} bytes", hint=_UNCHANGED_HINT
        )
    text = decode_text(source, "the policy", BadRequestError)
    reject_no_break_spaces(text, "the policy")  # YAML reads one as part of a name
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise _create_policy_error(event, "aliases and deeper nesting are not allowed")
        node: yaml.Node | None = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        position, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        location = f"line {position.line + 1} of the policy" if position else "the policy"
        raise BadRequestError(
            f"{location} is not valid YAML: {problem}",
            hint=f'a pattern that starts with * needs quotes, as in "*/docs"; {_UNCHANGED_HINT}',
        ) from error
    if node is None:
        raise BadRequestError("the policy is empty", hint="to remove every role, write `roles: {}`")
    return node


def _parse_role(node: yaml.Node) -> dict[AccessLevel, list[str]]:
    by_level = (
        _parse_mapping(node, _GRANTABLE_LEVELS)
        if isinstance(node, yaml.MappingNode)
        else {"read": node}
    )
    return {
        level: sorted({_parse_pattern(item) for item in _parse_list(by_level[level])})
        for level in _GRANTABLE_LEVELS
        if level in by_level
    }


def _parse_pattern(node: yaml.Node) -> str:
    if not _PATTERN.fullmatch(text := _parse_string(node)):
        raise _create_policy_error(
            node, f"`{text}` is not a pattern like `owner/name` or `owner/*`"
        )
    return text


def _parse_mapping(node: yaml.Node | None, keys: Collection[str] = ()) -> dict[str, yaml.Node]:
    if node is None or node.value == "":
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise _create_policy_error(node, "expected lines of `name: value`")
    mapping: dict[str, yaml.Node] = {}
    for key, value in node.value:
        name = _parse_choice(key, keys, "key") if keys else _parse_string(key)
        if name in mapping:
            raise _create_policy_error(key, f"`{name}` appears twice")
        mapping[name] = value
    return mapping


def _parse_list(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    return [node] if node.value else []


def _parse_choice(node: yaml.Node, choices: Collection[str], kind: str) -> str:
    if (text := _parse_string(node)) in choices:
        return text
    matches = difflib.get_close_matches(text, choices, n=1)
    advice = (
        f"did you mean `{matches[0]}`?" if matches else f"expected: {', '.join(choices) or 'none'}"
    )
    raise _create_policy_error(node, f"there is no {kind} `{text}`; {advice}")


def _parse_string(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip().isprintable():
        raise _create_policy_error(node, "expected a name or a pattern")
    return str(node.value).strip()


def _create_policy_error(node: yaml.Node | yaml.Event, problem: str) -> BadRequestError:
    line = node.start_mark.line + 1 if node.start_mark else 1
    return BadRequestError(f"line {line} of the policy: {problem}", hint=_UNCHANGED_HINT)
