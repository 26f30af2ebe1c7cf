"""A violation of one policy rule."""

from msgspec import Struct


class Violation(Struct, frozen=True):
    rule: str  # its key in the file
    file: str
    reason: str
    subject: str = ""  # the `skill` of an exception: a verified `owner/name`, or else the digest

    def __str__(self) -> str:
        return f"{self.rule} in {self.file}: {self.reason}"

    @property
    def advice(self) -> str:
        if self.rule == "waivers.expire-after":
            return "review the finding, then enter its waiver again to renew it"
        return (
            "choose another skill or version, or ask the policy file's maintainer for an "
            f"exception for `{self.subject}`"
        )
