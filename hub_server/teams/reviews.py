"""Distributing an organisation's reviews. Clients verify them, and choose whom to trust."""

import msgspec
from sqlalchemy import func, select

from hub_core.errors import LimitExceededError
from hub_core.schemas.teams import ReviewList
from hub_core.skill.manifest import compute_digest
from hub_core.trust.envelope import Envelope
from hub_core.trust.reviews import MAX_REVIEW_BYTES, verify_review
from hub_server.accounts.authorization import Caller
from hub_server.accounts.owners import get_owner
from hub_server.context import Transaction
from hub_server.errors import ConflictError
from hub_server.events.log import log_event
from hub_server.storage.tables.teams import ReviewRow

MAX_TOTAL_BYTES = 16 * 1024 * 1024  # of one owner's reviews, which a client fetches as one list


def submit_review(tx: Transaction, caller: Caller, owner: str, envelope: Envelope) -> None:
    actor = caller.require_access("maintain", owner)
    get_owner(tx, owner)
    if len(encoded := msgspec.json.encode(envelope)) > MAX_REVIEW_BYTES:
        raise LimitExceededError(f"the review is over the limit of {MAX_REVIEW_BYTES:,} bytes")
    review = verify_review(envelope)
    is_withdrawal = review.decision == "withdrawn"
    stored = tx.get(ReviewRow, (owner, review.digest, review.reviewer))
    if stored and stored.envelope == encoded:
        return
    if stored and (stored.signed, stored.withdrawn) >= review.precedence:
        raise ConflictError(
            f"`{owner}` has a later review of {review.digest} by this key",
            hint="check this machine's clock, then run the command again",
        )
    # The quota never prevents the withdrawal of a stored approval.
    growth = len(encoded) - (len(stored.envelope) if stored else 0)
    if not (stored and is_withdrawal and not stored.withdrawn):
        _check_quota(tx, owner, growth)
    tx.merge(
        ReviewRow(
            owner=owner,
            digest=review.digest,
            reviewer=review.reviewer,
            signed=review.at,
            withdrawn=is_withdrawal,
            envelope=encoded,
        )
    )
    action = "review.withdraw" if is_withdrawal else "review.approve"
    log_event(
        tx, actor, action, review.label, owner=owner, digest=review.digest, reason=review.reason
    )


def list_reviews(tx: Transaction, caller: Caller, owner: str, known: str = "") -> ReviewList:
    caller.require_membership(owner)
    columns = ReviewRow.digest, ReviewRow.reviewer, ReviewRow.signed, ReviewRow.withdrawn
    rows = tx.execute(select(*columns).filter_by(owner=get_owner(tx, owner).name))
    version = compute_digest(msgspec.json.encode(sorted(map(tuple, rows))))
    if version == known:
        return ReviewList(version, [])
    envelopes = tx.scalars(select(ReviewRow.envelope).filter_by(owner=owner))
    return ReviewList(version, [msgspec.json.decode(data, type=Envelope) for data in envelopes])


def _check_quota(tx: Transaction, owner: str, added_bytes: int) -> None:
    sizes = select(func.sum(func.length(ReviewRow.envelope))).where(ReviewRow.owner == owner)
    if (tx.scalar(sizes) or 0) + added_bytes > MAX_TOTAL_BYTES:
        raise LimitExceededError(
            f"the reviews of `{owner}` would exceed the limit of {MAX_TOTAL_BYTES:,} bytes",
            hint="pass `--in-project`, and commit the review to the repository",
        )
