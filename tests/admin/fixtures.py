"""A dedicated registry for each test, since these tests stop it and replace its data."""

import json
from contextlib import contextmanager

from hub_server.admin.accounts import AccountAdministration
from hub_server.bootstrap import open_registry
from tests.support.api_client import RegistryFixture, make_unique_skill


class AdminScenario:
    """`ann` has published the public `notes` and the private `hidden`."""

    def __init__(self, server, new_machine):
        self.server = server
        self.new_machine = new_machine
        self.directory = server.operator.root

    def populate_registry(self):
        self.registry = RegistryFixture(self.server)
        self.registry.accounts._context.engine.dispose()
        self.registry.accounts = self
        self.ann = self.registry.create_user()
        self.moderator = self.registry.create_user(keyed=False, admin=True)
        self.notes = self.ann.publish()
        self.hidden = self.ann.publish(make_unique_skill("hidden"), private=True)
        return self

    def add_user(self, name, admin):
        """Use a short-lived connection, since an open one would block a restore."""
        with self.open_context() as context:
            return AccountAdministration(context).add_user(name, admin=admin)

    def run_admin(self, line, *arguments, **options):
        return self.server.run_admin(line, *arguments, **options)

    def run_admin_json(self, line, *arguments, **options):
        return json.loads(self.run_admin(line, *arguments, "--json", **options).stdout)

    def create_backup(self, name="backup"):
        self.run_admin("backup", self.directory / name)
        return self.directory / name

    def create_client(self):
        return self.server.connect(self.new_machine())

    @contextmanager
    def stop_server(self):
        self.server.stop()
        yield
        self.server.start()

    @contextmanager
    def open_context(self):
        context = open_registry(self.server.settings)
        try:
            yield context
        finally:
            context.engine.dispose()


def install_release(machine, release, **options):
    return machine.run(f"install {release['skill']} --agent codex --yes", **options)
