"""The resolve stage: choose one version of every skill, changing the lockfile minimally."""

import dataclasses

from msgspec.structs import replace

from hub_client.install.context import InstallContext
from hub_client.install.models import RequestBatch
from hub_client.install.plan import InstallPlan, create_frozen_error
from hub_client.project.dependency_graph import DependencyGraph


def resolve_batch(context: InstallContext, batch: RequestBatch) -> InstallPlan:
    lock, requests, errors = context.lock, batch.requests, batch.errors
    entries = lock | {request.name: request.entry for request in requests if request.entry}
    unmet = {dependency.name for dependency in DependencyGraph(entries).find_unmet_dependencies()}
    if unmet and context.options.frozen:
        raise create_frozen_error(unmet)
    if unmet or not all(request.entry for request in requests):
        from hub_client.install.batch_resolver import BatchResolver  # a restore needs no resolvelib

        requests, entries, resolution_errors = BatchResolver(context).resolve_requests(requests)
        errors = errors | resolution_errors

    requests_by_name = {request.name: request for request in requests}
    graph = DependencyGraph(entries)
    changed = [name for name, entry in entries.items() if entry != lock.get(name)]
    # A dependency that a new version drops may be left with fewer agents.
    old_dependencies = DependencyGraph(lock).compute_closure(changed)
    enabling = set(graph.compute_closure(request.name for request in requests if request.enable))
    enabled_roots = (
        name
        for name in entries
        if (lock[name].enabled if name in lock else name in requests_by_name)
    )
    in_use = set(graph.compute_closure(enabled_roots))
    pending = {}
    for name in graph.compute_closure([*requests_by_name, *changed, *old_dependencies]):
        is_enabled = name in enabling or (lock[name].enabled if name in lock else name in in_use)
        pending[name] = replace(entries[name], enabled=is_enabled)
    plan = InstallPlan(
        requests_by_name, batch.sync, pending, context.build_failures(errors), {}, {}
    )
    target_entries = plan.build_lock(context)
    pending = {name: entry for name, entry in pending.items() if name in target_entries}
    return dataclasses.replace(plan, pending=pending, target_entries=target_entries)
