"""Recognizing the tool calls that would approve a skill or turn the guard off."""

import os

from hub_client.guard.actions import Action
from hub_client.guard.snapshot import fold_path, list_ancestors

PLUGIN_NAME = "skillward-guard"
_PROGRAM_NAMES = ("skillward", "skillward.exe", "hub_client")
_ACCEPTING_OPTIONS = ("--accept", "--trust-lock", "--restore")
_DISABLING_SETTINGS = ("disableAllHooks", "hooksConfig", "allowManagedHooksOnly")
_SETTINGS_FILES = ("settings.json", "settings.local.json")
_POLICY_FILES = ("skillward-policy.yaml", "skillward-policy.yml")


def find_sensitive_effect(action: Action, protected_paths: list[str]) -> str | None:
    """Describe why `action` needs the user's confirmation, if it does.

    Words are matched across the whole command line, so that `uvx`, `sudo` or `xargs` hides nothing.
    """
    words = {word.partition("=")[0] for word in action.shell_words}
    programs = {os.path.basename(word).partition("@")[0] for word in words}
    if not programs.isdisjoint(_PROGRAM_NAMES):
        if not words.isdisjoint(_ACCEPTING_OPTIONS) or words >= {"review", "approve"}:
            return "accepts a skill's findings"
        if "uninstall" in words:
            return "removes the guard"
    if PLUGIN_NAME in words and not words.isdisjoint(("disable", "remove", "uninstall", "rm")):
        return "removes the guard"
    file_names = set(map(os.path.basename, action.written_paths))
    if not file_names.isdisjoint(_POLICY_FILES):
        return "can change the policy"
    if list_ancestors(action.written_paths) & set(map(fold_path, protected_paths)) or (
        list_ancestors(protected_paths) & set(map(fold_path, action.removed_paths))
    ):
        return "can change the guard's hooks or Skillward's records"
    text = " ".join([action.written_text, *action.shell_words])
    if not file_names.isdisjoint(_SETTINGS_FILES) and any(s in text for s in _DISABLING_SETTINGS):
        return "can turn the agent's hooks off"
    return None
