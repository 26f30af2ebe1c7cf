"""Fixed-window rate limits, which all server processes share through the database.

An attempt, such as a sign-in, is counted in the database before it runs, so its limit is exact.
A request is counted in memory and saved in the background, so a read never waits for a write.
"""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from typing import NamedTuple

from sqlalchemy import delete

from hub_core.errors import SkillwardError
from hub_server.accounts.authentication import hash_secret
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import RateLimitedError
from hub_server.storage.tables.accounts import RateCounterRow

RATE_VARIABLE = "SKILLWARD_RATE_LIMIT"
_DEFAULT_REQUESTS_PER_MINUTE = 1200
_USER_FACTOR = 5  # allows a batch of several thousand skills
_REQUEST_WINDOW_SECONDS = 60
# A process saves a caller's count when it has grown by this fraction of the limit, so light
# traffic causes no write. Each additional process can exceed the limit by about as much.
_UNSAVED_FRACTION = 0.05


class AttemptLimit(NamedTuple):
    operation: str
    max_count: int
    window_seconds: int


_SIGN_INS = AttemptLimit("password attempts", 120, 300)  # per IP address, which may be shared
_ATTEMPTS_PER_ADDRESS = AttemptLimit("password attempts", 10, 900)  # per address and user
_ATTEMPTS_PER_USER = AttemptLimit("password attempts", 100, 3600)  # one address cannot exhaust it
SIGN_UPS = AttemptLimit("sign-ups", 20, 3600)
DEVICE_CODES = AttemptLimit("device codes", 30, 60)
DEVICE_CODE_ATTEMPTS = AttemptLimit("device code attempts", 30, 60)


@dataclass(slots=True)
class _RequestWindow:
    expires: int
    count: int = 0  # of all processes at the last save, plus `unsaved_count`
    unsaved_count: int = 0


class RateLimiter:
    def __init__(self, context: RegistryContext) -> None:
        self._context = context
        self._anonymous_rate = _read_rate_setting()
        self._lock = threading.Lock()
        self._windows: OrderedDict[str, _RequestWindow] = OrderedDict()  # oldest first
        self._windows_to_save: dict[str, _RequestWindow] = {}

    def count_request(self, user: str | None, address: str) -> None:
        if not (max_count := self._anonymous_rate * (_USER_FACTOR if user else 1)):
            return
        key, now = f"user {user}" if user else f"address {address}", int(self._context.clock())
        with self._lock:
            window = self._get_window(key, now)
            if window.count >= max_count:
                raise RateLimitedError("too many requests", retry_after=window.expires - now)
            window.count += 1
            window.unsaved_count += 1
            if window.unsaved_count >= max_count * _UNSAVED_FRACTION or window.count == max_count:
                self._windows_to_save[key] = window

    def save_request_counts(self) -> None:
        """Add this process's counts to the database, and read back the totals of all processes."""
        with self._lock:
            windows, self._windows_to_save = self._windows_to_save, {}
            counts = {key: window.unsaved_count for key, window in windows.items()}
        if not windows:
            return
        with self._context.write() as tx:
            _delete_expired_counters(tx)
            rows = {
                key: _increment_counter(tx, hash_secret(key), count, windows[key].expires)
                for key, count in counts.items()
            }
        with self._lock:
            for key, window in windows.items():
                window.unsaved_count -= counts[key]
                window.count = max(window.count, rows[key].count + window.unsaved_count)
                window.expires = rows[key].expires

    def count_attempt(self, limit: AttemptLimit, subject: str) -> None:
        self._count_attempts({_build_key(limit, subject): limit})

    @contextmanager
    def limit_password_attempts(self, lockout_key: str, address: str) -> Iterator[None]:
        """Count a password attempt. Reset the user's counters if the block succeeds."""
        user_limits = {
            _build_key(_ATTEMPTS_PER_ADDRESS, f"{address} {lockout_key}"): _ATTEMPTS_PER_ADDRESS,
            _build_key(_ATTEMPTS_PER_USER, lockout_key): _ATTEMPTS_PER_USER,
        }
        self._count_attempts({_build_key(_SIGN_INS, address): _SIGN_INS, **user_limits})
        yield
        with self._context.write() as tx:
            tx.execute(delete(RateCounterRow).where(RateCounterRow.key.in_(user_limits)))

    def _count_attempts(self, limits_by_key: Mapping[str, AttemptLimit]) -> None:
        with self._context.read() as tx:  # a rejected attempt must not take the write lock
            _check_limits(tx, limits_by_key)
        with self._context.write() as tx:
            _delete_expired_counters(tx)
            _check_limits(tx, limits_by_key)
            for key, limit in limits_by_key.items():
                _increment_counter(tx, key, 1, tx.now + limit.window_seconds)

    def _get_window(self, key: str, now: int) -> _RequestWindow:
        while self._windows and next(iter(self._windows.values())).expires <= now:
            self._windows.popitem(last=False)
        window = self._windows.get(key)
        # An expiry more than one window ahead means that the clock has stepped back.
        if window is None or not now < window.expires <= now + _REQUEST_WINDOW_SECONDS:
            window = self._windows[key] = _RequestWindow(now + _REQUEST_WINDOW_SECONDS)
            self._windows.move_to_end(key)
        return window


def _build_key(limit: AttemptLimit, subject: str) -> str:
    return hash_secret(f"{limit.operation} {limit.window_seconds} {subject}")


def _check_limits(tx: Transaction, limits_by_key: Mapping[str, AttemptLimit]) -> None:
    for key, limit in limits_by_key.items():
        row = tx.get(RateCounterRow, key)
        if row and row.expires > tx.now and row.count >= limit.max_count:
            raise RateLimitedError(f"too many {limit.operation}", retry_after=row.expires - tx.now)


def _delete_expired_counters(tx: Transaction) -> None:
    tx.execute(delete(RateCounterRow).where(RateCounterRow.expires <= tx.now))


def _increment_counter(tx: Transaction, key: str, count: int, expires: int) -> RateCounterRow:
    """The window ends at the earliest `expires` of any process."""
    row = tx.get(RateCounterRow, key) or RateCounterRow(key=key, count=0, expires=expires)
    row.count, row.expires = row.count + count, min(row.expires, expires)
    tx.add(row)
    return row


def get_rate_limit_network(host: str) -> str:
    """Return the rate limit key of `host`: an IPv6 /64 counts as one client."""
    if ":" not in host:
        return host
    try:
        address = ip_address(host)
    except ValueError:
        return host
    mapped = address.ipv4_mapped if address.version == 6 else address
    return str(mapped or ip_network((int(address), 64), strict=False))


def _read_rate_setting() -> int:
    text = os.environ.get(RATE_VARIABLE, "").strip() or str(_DEFAULT_REQUESTS_PER_MINUTE)
    if not (text.isascii() and text.isdigit()):
        raise SkillwardError(
            f"{RATE_VARIABLE} must be a non-negative integer, not `{text}`",
            hint="set it to the number of anonymous requests per minute, or 0 for no limit",
        )
    return int(text)
