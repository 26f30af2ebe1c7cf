"""Reviews: a reviewer's signed decision about one digest, whatever its name or source."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, field

from hub_core.trust.serialization import Digest
from hub_core.trust.statements import Payload

if TYPE_CHECKING:
    from hub_core.trust.envelope import Envelope

PUBLIC_KEY_PATTERN = r"^[0-9a-f]{64}\Z"
MAX_REVIEW_BYTES = 64 * 1024  # of a JSON-encoded envelope
MAX_LABEL_LENGTH = 200
MAX_REASON_LENGTH = 1000

UnixTime = Annotated[int, Meta(ge=0, lt=2**37)]


class ReviewStatement(Payload, frozen=True, kw_only=True):
    """Approves the listed findings and capabilities of `digest`, or withdraws an approval."""

    PAYLOAD_TYPE = "application/vnd.skillward.review.v1+json"

    reviewer: Annotated[str, Meta(pattern=PUBLIC_KEY_PATTERN)]  # the key that signs it
    digest: Digest
    decision: Literal["approved", "withdrawn"]
    at: UnixTime
    label: Annotated[
        str, Meta(max_length=MAX_LABEL_LENGTH)
    ]  # the skill's name and version, for display only
    reason: Annotated[str, Meta(max_length=MAX_REASON_LENGTH)]
    expires: UnixTime | None = None
    findings: tuple[str, ...] = ()  # the ids of `review` findings
    waivers: tuple[str, ...] = ()  # the ids of `block` findings
    capabilities: dict[str, tuple[str, ...]] = field(default_factory=dict)  # values by kind

    @property
    def precedence(self) -> tuple[int, bool]:
        """Of one reviewer's statements about a digest, the one with the highest value applies."""
        return self.at, self.decision == "withdrawn"

    def is_active(self, now: float) -> bool:
        return self.decision == "approved" and (self.expires is None or now < self.expires)


def verify_review(envelope: "Envelope") -> ReviewStatement:
    """Return a review that the key in `reviewer` signed. The caller decides whether to trust it."""
    public_key = envelope.decode_unverified_statement(ReviewStatement).reviewer
    return envelope.verify_statement(ReviewStatement, {envelope.signer_id: public_key})
