import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests

from hub_server.context import open_store
from tests.faults.checks import (
    UNLIMITED,
    TimestampRecorder,
    check_installs,
    is_published,
    make_random_skill,
)
from tests.support.api_client import RegistryFixture
from tests.support.forked_server import ForkedServer

KILLS = int(os.environ.get("SKILLWARD_TEST_KILLS", "8"))
PUBLISHERS = 4
_random = random.Random(0)


class PublishLoad:
    def __init__(self, server):
        self.server = server
        self.ann = RegistryFixture(server).create_user()
        self.recorder = TimestampRecorder()
        self.acknowledged, self.interrupted = [], []
        self._first_response = threading.Event()
        self._publish_seconds = 0

    def kill_while_publishing(self):
        self._first_response.clear()
        with ThreadPoolExecutor(PUBLISHERS + 1) as pool:
            futures = [pool.submit(self._publish_until_killed) for _ in range(PUBLISHERS)]
            futures.append(pool.submit(self._poll_timestamp))
            self._first_response.wait(60)
            # A fixed delay would reach only the first steps of a publish on a slow machine.
            time.sleep(_random.uniform(0, self._publish_seconds))
            self.server.kill()
        for future in futures:
            future.result()

    def _publish_until_killed(self):
        while True:
            skill, start_time = make_random_skill(), time.monotonic()
            try:
                assert self.ann.publish(skill)["state"] == "live"
            except requests.RequestException:
                return self.interrupted.append(skill)
            self.acknowledged.append(skill)
            self._publish_seconds = time.monotonic() - start_time
            self._first_response.set()

    def _poll_timestamp(self):
        with suppress(requests.RequestException):
            while True:
                self.recorder.record_timestamp(self.ann.registry.stranger)
                time.sleep(0.03)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_publishes_are_durable_and_atomic_across_kills(backend, tmp_path, new_machine):
    with ForkedServer(tmp_path, backend=backend, env=UNLIMITED) as server:
        load, start_up_seconds = PublishLoad(server), 0
        for number in range(KILLS):
            load.kill_while_publishing()
            if number % 8 == 7:  # also kill it during start-up, while it signs the index
                server.launch()
                time.sleep(_random.uniform(start_up_seconds / 2, start_up_seconds))
                server.kill()
            start_time = time.monotonic()
            server.launch()
            server.wait_until_ready()
            start_up_seconds = time.monotonic() - start_time

        ann, recorder, index = load.ann, load.recorder, load.ann.index()
        recorder.check_history(ann)
        assert recorder.order == sorted(recorder.order)
        committed = [skill for skill in load.interrupted if is_published(ann, index, skill)]
        stored = {blob.digest for blob in open_store(server.settings)}
        stored_only_count = sum(skill.digest in stored for skill in load.interrupted) - len(
            committed
        )
        assert len(load.acknowledged) >= KILLS
        listed = ann.get(f"/v1/search?owner={ann.owner}")["total"]
        assert listed == len(load.acknowledged) + len(committed)
        for skill in [*committed, *load.interrupted[-KILLS // 4 :]]:
            assert ann.upload(skill)["created"] == (skill not in committed)
        published = load.acknowledged + committed
        for first in range(0, len(published), 500):
            check_installs(server, new_machine(), ann.owner, published[first : first + 500])

    print(  # noqa: T201
        f"\n{backend}: {KILLS} kills under publishes and {KILLS // 8} in start-up;"
        f" {len(load.acknowledged)} acknowledged, {len(load.interrupted)} cut off,"
        f" {stored_only_count} between store and commit and {len(committed)} after it;"
        f" {len(recorder.seen)} index versions seen"
    )
