"""A registry with a release in every state and a user in every role."""

import itertools
from contextlib import suppress

from hub_core.errors import SkillwardError
from hub_core.skill.archive import write_archive
from hub_core.skill.loader import SkillLoader
from hub_core.skill.models import Skill, SkillFile
from hub_core.skill.names import is_registry_name
from hub_core.starter import list_starter_directories
from hub_server.accounts.sessions import start_session
from hub_server.bootstrap import open_registry
from tests.support.api_client import RegistryClient, RegistryFixture, make_unique_skill
from tests.support.plugins import build_plugin_files, encode_content
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY
from tests.teams.fixtures import build_installation, send_report

CORPUS_SKILL_COUNT = 200
LONG_WORD = "w" * 62
LONG_VERSION = "2.0.0-" + "longprerelease" * 4
CHINESE_TEXT = "根据模板自动生成每周工作报告并发送给团队成员"
RELEASE_STATES = [
    "live",
    "yanked",
    "quarantined",
    "revoked",
    "purged",
    "held",
    "rejected",
    "waiting",
]
SCENARIOS = [*RELEASE_STATES, "private", "reported"]
_ROLES = {"reader": "read", "publisher": "publish", "maintainer": "maintain"}
_BODY = f"""{CALLS_A_HOST}
{READS_SSH_KEY}
[Guide]({{baseDir}}/docs/指南.md), [directory](docs/), [missing](../other/SKILL.md)

{"long" * 60}

| {" | ".join(["参数名称"] * 6)} |
|{"---|" * 6}
| {" | ".join([CHINESE_TEXT] * 6)} |
"""


class CrawlRegistry:
    def __init__(self, server):
        self.server, self.context = server, open_registry(server.settings)
        self.scenarios_by_name = dict.fromkeys(list_starter_directories(), "starter")
        self._registry = RegistryFixture(server)
        roles = [*_ROLES, "organisation-admin", "visitor", "site-admin"]
        self.users = {role: self._create_user(role) for role in roles}
        self.users["moderator"] = self.moderator = self._create_user(f"m-{LONG_WORD}")
        # A user can have only 20 open reports.
        self._reporters = itertools.cycle([self.users["visitor"], self.users["reader"]])
        self._registry.accounts.set_role(self.moderator.name, "moderator")
        self._registry.accounts.set_role("site-admin", "admin")
        self.team = self._create_organisation(f"t-{LONG_WORD}", requires_review=False)
        self.reviewed_team = self._create_organisation("reviewed", requires_review=True)

    def publish_generated_skills(self):
        for scenario in SCENARIOS:
            name = f"{scenario}-{LONG_WORD}"[:64]
            files = {"docs/指南.md": CHINESE_TEXT}
            self.publish_skill(make_unique_skill(name, _BODY, files=files), scenario)
        # One skill with a version in each state, for the versions and comparison pages.
        for number, state in enumerate(RELEASE_STATES[:5]):
            skill = make_unique_skill("history", CALLS_A_HOST, description=CHINESE_TEXT * 3)
            self.publish_skill(skill, state, LONG_VERSION if state == "yanked" else f"1.{number}.0")
        del self.scenarios_by_name["history"]
        self.team.publish(make_unique_skill("blocked", SENDS_SSH_KEY))
        plugin_files = build_plugin_files(has_hook=True).items()
        self.team.publish(Skill(SkillFile(p, encode_content(c)) for p, c in plugin_files))
        self._publish_hidden_references()
        self._ban_publisher()

    def publish_corpus(self, directory):
        """Publish the first skills that the registry accepts, cycling through the scenarios."""
        published_count, scenarios = 0, itertools.cycle(SCENARIOS)
        for path in sorted(directory.glob("*/SKILL.md")):
            if published_count == CORPUS_SKILL_COUNT:
                break
            with suppress(SkillwardError):
                skill = SkillLoader.from_path(path.parent).pack().skill
                name = skill.document.name
                if is_registry_name(name) and name not in self.scenarios_by_name:
                    published_count += self.publish_skill(skill, next(scenarios))
        return published_count

    def publish_skill(self, skill, scenario, version="1.0.0"):
        """Return whether the registry accepted the skill."""
        name = skill.document.name
        owner = self.reviewed_team if scenario in ("held", "rejected") else self.team
        upload = {"archive": write_archive(skill), "private": scenario == "private"}
        upload["envelope"] = None if scenario == "waiting" else owner.sign(skill, version)
        response = owner.send("PUT", owner.build_path(f"/releases/{version}", name), upload)
        if not response.ok:
            return False
        release, reason = response.json()["release"], {"reason": CHINESE_TEXT + LONG_WORD}
        self.scenarios_by_name[name] = f"{scenario} {release['state']} {release['verdict']}"
        if scenario == "rejected":
            self.moderator.submit_decision("reject", release, **reason)
        elif release["state"] != "live":
            pass
        elif scenario == "yanked":
            owner.submit_action("yank", name=name, version=version, **reason)
        elif scenario == "reported":
            next(self._reporters).call("POST", owner.build_path("/reports", name), reason)
        elif scenario in ("quarantined", "revoked", "purged"):
            self.moderator.submit_decision(scenario.removesuffix("d"), release, **reason)
        return True

    def report_installations(self):
        """Report a copy of every release, for the pages that show who has one."""
        rows = self._query_database("SELECT digest FROM releases")
        project = f"~/{CHINESE_TEXT}/{LONG_WORD}"
        copies = [
            build_installation(digest, project=project, name=digest[7:]) for (digest,) in rows
        ]
        send_report(self.users["reader"].switch_owner(self.team.owner), *copies, machine=LONG_WORD)

    def list_release_states(self):
        return dict(self._query_database("SELECT state, count(*) FROM releases GROUP BY state"))

    def list_public_urls(self):
        """Skills with no live release are not listed, but users have links to their pages."""
        query = "SELECT owner, name FROM skills WHERE indexed AND NOT private"
        return [f"/skills/{owner}/{name}" for owner, name in self._query_database(query)]

    def sign_in_users(self):
        """Return the cookies of each role."""
        with self.context.write() as tx:
            sessions = {role: start_session(tx, user.name) for role, user in self.users.items()}
        name = self.server.cookie_name
        return {"anonymous": {}} | {role: {name: value} for role, value in sessions.items()}

    def _query_database(self, query):
        with self.context.read() as tx:
            return tx.connection().exec_driver_sql(query).all()

    def _create_user(self, name):
        token = self._registry.accounts.add_user(name, admin=False)
        return RegistryClient(self._registry, name, token)

    def _create_organisation(self, name, *, requires_review):
        admin = self.users["organisation-admin"]
        admin.call("POST", "/v1/owners", {"name": name, "display_name": CHINESE_TEXT})
        admin.call("PATCH", f"/v1/owners/{name}", {"requires_review": requires_review})
        team = admin.switch_owner(name).enroll()
        for user, role in _ROLES.items():
            team.add_member(self.users[user], role)
        return team

    def _publish_hidden_references(self):
        """A public skill whose dependency and successor have since become private."""
        self.team.publish(make_unique_skill("library"))
        library = f"{self.team.owner}/library"
        front = f"metadata:\n  skillward:\n    dependencies:\n      {library}: ^1\n"
        self.team.publish(make_unique_skill("dependent", front=front))
        self.team.submit_action("deprecate", name="dependent", argument=library)
        self.team.submit_action("visibility", name="library", argument="private")

    def _ban_publisher(self):
        banned_user = self._create_user("banned").enroll()
        banned_user.publish(make_unique_skill("spam"))
        self.moderator.submit_decision("ban", user="banned", reason="Spam")
