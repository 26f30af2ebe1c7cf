from hub_core.schemas.registry import ReleaseNotes
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import OPERATOR
from hub_server.bootstrap import open_registry
from hub_server.catalog.publish import publish_release
from hub_server.catalog.static_files import StaticFileReader
from hub_server.catalog.validation import Submission
from hub_server.index.paths import ResourcePath
from tests.support.api_client import make_unique_skill
from tests.support.backends import create_settings


def test_archive_is_found_only_in_its_own_scopes(tmp_path, backend):
    context = open_registry(create_settings(tmp_path, backend))
    prefixes = ["", "private/ann/", "private/ann.hidden/", "private/ann.notes/", "private/bob/"]

    def list_serving_prefixes(name, private):
        skill, notes = make_unique_skill(name), ReleaseNotes(private=private)
        publish_release(
            context, OPERATOR, Submission(SkillId("ann", name), "1.0.0", skill, None, notes)
        )
        reader, path = StaticFileReader(context), f"archives/{skill.digest[7:]}.zip"
        return [
            prefix
            for prefix in prefixes
            if reader.find_archive(ResourcePath.parse(f"/{prefix}{path}"))
        ]

    assert list_serving_prefixes("notes", private=False) == [""]
    assert list_serving_prefixes("hidden", private=True) == ["private/ann/", "private/ann.hidden/"]
    context.engine.dispose()
