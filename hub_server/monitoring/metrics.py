"""Prometheus metrics on a separate port. No label contains a user, owner or skill name."""

import logging
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from time import perf_counter

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import func, select
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hub_core.errors import SkillwardError
from hub_server.context import RegistryContext, Transaction
from hub_server.index.renewal import get_expiry_times
from hub_server.settings import MonitoringOptions
from hub_server.storage.errors import STORAGE_FAILURES
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow
from hub_server.storage.tables.operations import WebhookRow

BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, float("inf"))  # seconds

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"))
_STATIC_ROUTES = {top: f"/{top}/{{path}}" for top in ("index", "archives", "private")}

_log = logging.getLogger(__name__)


@contextmanager
def serve_metrics(
    monitoring: MonitoringOptions, context: RegistryContext, middleware: "MetricsMiddleware"
) -> Iterator[None]:
    host, port = monitoring.metrics_host, monitoring.metrics_port
    if port is None:
        yield
        return
    registry = CollectorRegistry()
    registry.register(_ServerCollector(context, middleware))
    ProcessCollector(registry=registry)
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        raise SkillwardError(
            f"cannot serve metrics on {host}, port {port}: {error.strerror}",
            hint="choose another `--metrics-port` or `--metrics-host`",
        ) from error
    with server:
        try:
            yield
        finally:
            server.shutdown()


class _ServerCollector(Collector):
    def __init__(self, context: RegistryContext, middleware: "MetricsMiddleware") -> None:
        self._context = context
        self._middleware = middleware

    def collect(self) -> Iterator[Metric]:
        yield from _collect_request_metrics(self._middleware)
        try:
            with self._context.read() as tx:
                metrics = list(_collect_database_metrics(tx))
        except STORAGE_FAILURES:
            metrics = []
        yield from metrics
        yield GaugeMetricFamily("skillward_database_up", "1 if reachable", int(bool(metrics)))


def _collect_request_metrics(middleware: "MetricsMiddleware") -> Iterator[Metric]:
    totals: Counter[tuple[str, str, str]] = Counter()
    buckets: dict[str, list[int]] = defaultdict(lambda: [0] * len(BUCKETS))
    for (route, method, status, bucket), count in dict(middleware.requests).items():
        totals[route, method, str(status)] += count
        buckets[route][bucket] += count
    labels = ["route", "method", "status"]
    requests = CounterMetricFamily("skillward_requests", "Requests served", labels=labels)
    for values, count in totals.items():
        requests.add_metric(values, count)
    durations = HistogramMetricFamily("skillward_request_seconds", "Latency", labels=["route"])
    for route, counts in buckets.items():
        cumulative_counts = list(
            zip(map(floatToGoString, BUCKETS), accumulate(counts), strict=True)
        )
        durations.add_metric([route], cumulative_counts, middleware.seconds.get(route, 0))
    yield from (requests, durations)


def _collect_database_metrics(tx: Transaction) -> Iterator[Metric]:
    expiry = "The earliest expiry of each TUF role"
    yield _build_gauge("signature_expiry_timestamp_seconds", expiry, "role", get_expiry_times(tx))
    states = select(ReleaseRow.state, func.count()).group_by(ReleaseRow.state)
    yield _build_gauge("releases", "Releases", "state", dict(tx.execute(states).all()))
    cases = select(CaseRow.kind, func.count()).filter_by(outcome="").group_by(CaseRow.kind)
    yield _build_gauge("open_cases", "Open cases", "kind", dict(tx.execute(cases).all()))
    failing = tx.scalars(select(func.count()).where(WebhookRow.failures > 0)).one()
    yield GaugeMetricFamily("skillward_failing_webhooks", "Failing webhooks", failing)


def _build_gauge(name: str, description: str, label: str, values: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(f"skillward_{name}", description, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


class MetricsMiddleware:
    """Counts and logs requests by route pattern, since paths contain private names and codes.

    Only the event loop writes the counters, so they need none of prometheus_client's locks.
    """

    def __init__(self, app: ASGIApp, *, log_requests: bool) -> None:
        self._app = app
        self._log_requests = log_requests
        self.requests: Counter[tuple[str, str, int, int]] = Counter()  # the last is a bucket
        self.seconds: dict[str, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start_time, status = perf_counter(), 500

        async def send_and_capture_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, send_and_capture_status)
        finally:
            self._record_request(scope, status, perf_counter() - start_time)

    def _record_request(self, scope: Scope, status: int, seconds: float) -> None:
        route = _STATIC_ROUTES.get(scope["path"][1:].partition("/")[0])
        route = route or getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self.requests[route, method, status, bisect_left(BUCKETS, seconds)] += 1
        self.seconds[route] = self.seconds.get(route, 0) + seconds
        if self._log_requests or status >= 500:
            fields = {"method": method, "route": route, "status": status, "ms": int(seconds * 1000)}
            level = logging.ERROR if status >= 500 else logging.INFO
            _log.log(level, "request", extra={"fields": fields})
