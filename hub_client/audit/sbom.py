"""The inventory as a CycloneDX bill of materials."""

import json
from collections.abc import Iterable, Iterator, Sequence

from cyclonedx.contrib.license.factories import LicenseFactory
from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model.bom import Bom
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.model.contact import OrganizationalEntity
from cyclonedx.model.dependency import Dependency
from cyclonedx.model.service import Service
from cyclonedx.schema.schema import SchemaVersion1Dot6
from packageurl import PackageURL

from hub_client.audit.models import SkillAuditResult
from hub_core.formatting import escape_unprintable, truncate_text
from hub_core.scan.report import UNKNOWN

_PACKAGE_URL_TYPES = ("pypi", "npm", "cargo", "gem", "composer", "conda")
_MAX_VERSION_LENGTH = 1024  # the schema's limit


def render_sbom(skills: Sequence[SkillAuditResult], subject: str, version: str) -> str:
    bom = Bom()
    root = Component(
        name=escape_unprintable(subject), type=ComponentType.APPLICATION, bom_ref="subject"
    )
    bom.metadata.component = root
    tool = Component(name="skillward", version=version, type=ComponentType.APPLICATION)
    bom.metadata.tools.components.add(tool)
    components = [_build_skill_component(skill, number) for number, skill in enumerate(skills, 1)]
    pairs = list(zip(skills, components, strict=True))
    by_release = {
        (skill.origin.lockfile, skill.origin.skill): component for skill, component in pairs
    }
    capabilities = (capability for skill in skills for capability in skill.capabilities)
    installs = {
        (capability.value, capability.pinned)
        for capability in capabilities
        if capability.kind == "install"
    }
    packages = {install: _build_package_component(*install) for install in installs}
    hosts = {
        host: _build_service(host) for host in {host for skill in skills for host in skill.hosts}
    }
    graph = [_build_dependency(root, components)]
    for skill, component in pairs:
        keys = ((skill.origin.lockfile, name) for name in skill.origin.dependencies)
        dependencies: list[Component | Service] = [
            by_release[key] for key in keys if key in by_release
        ]
        dependencies += [
            packages[capability.value, capability.pinned]
            for capability in skill.capabilities
            if capability.kind == "install"
        ]
        graph.append(
            _build_dependency(component, [*dependencies, *(hosts[host] for host in skill.hosts)])
        )
    bom.dependencies.update(graph)
    bom.components.update([*components, *packages.values()])
    bom.services.update(hosts.values())
    # Bypass the library's writer, which is quadratic in the number of components.
    body = json.loads(bom.as_json(view_=SchemaVersion1Dot6))  # type: ignore[attr-defined]
    return json.dumps({"bomFormat": "CycloneDX", "specVersion": "1.6", **body}, indent=2)


def _build_dependency(target: Component, dependencies: Iterable[Component | Service]) -> Dependency:
    return Dependency(target.bom_ref, [Dependency(component.bom_ref) for component in dependencies])


def _build_skill_component(skill: SkillAuditResult, number: int) -> Component:
    origin = skill.origin
    owner, _, name = origin.skill.rpartition("/")
    digest = skill.digest.removeprefix("sha256:")
    licenses = (
        [LicenseFactory().make_from_string(escape_unprintable(skill.license))]
        if skill.license
        else []
    )
    return Component(
        type=ComponentType.LIBRARY,
        bom_ref=f"skill:{number}",
        group=owner or None,
        name=escape_unprintable(name or skill.name),
        version=escape_unprintable(origin.version)[:_MAX_VERSION_LENGTH] or None,
        description=escape_unprintable(truncate_text(skill.description, 1024)) or None,
        supplier=OrganizationalEntity(name=owner) if origin.verified else None,
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=digest)] if digest else [],
        licenses=licenses,
        properties=[
            Property(name=f"skillward:{key}", value=escape_unprintable(value))
            for key, value in _list_properties(skill)
            if value
        ],
    )


def _list_properties(skill: SkillAuditResult) -> Iterator[tuple[str, str | None]]:
    origin, recall = skill.origin, skill.recall
    yield from (("source", origin.source), ("location", origin.location), ("digest", skill.digest))
    yield from (("level", origin.level), ("signer", origin.signer), ("verdict", skill.verdict))
    yield "verified", str(origin.verified).lower()
    yield "installed", str(bool(skill.paths)).lower()
    yield "drifted", "true" if skill.drift else None
    yield "recall", f"{recall.state}: {recall.reason}" if recall else None
    yield from (("agent", agent) for agent in skill.agents)
    yield from (("secret", secret) for secret in skill.secrets)
    yield from (("host", host) for host in skill.hosts)


def _build_package_component(package: str, pinned: str) -> Component:
    ecosystem, _, name = escape_unprintable(package).partition(":")
    version = pinned[:_MAX_VERSION_LENGTH] or None
    namespace, _, short_name = name.rpartition("/")
    is_plain = not namespace or name.startswith("@") or ecosystem == "composer"
    has_url = ecosystem in _PACKAGE_URL_TYPES and short_name not in ("", UNKNOWN) and is_plain
    return Component(
        type=ComponentType.LIBRARY,
        bom_ref=f"package:{ecosystem}:{name}@{version or '*'}",
        name="a package chosen at run time" if name == UNKNOWN else name,
        version=version,
        purl=PackageURL(ecosystem, namespace or None, short_name, version) if has_url else None,
        properties=[Property(name="skillward:ecosystem", value=ecosystem)],
    )


def _build_service(host: str) -> Service:
    return Service(name=escape_unprintable(host), bom_ref=f"host:{escape_unprintable(host)}")
