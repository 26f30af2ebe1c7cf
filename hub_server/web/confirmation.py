"""The page that states what a form will do, before an action that cannot be undone."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from fastapi import Request, Response

from hub_core.errors import SkillwardError
from hub_server.web.forms import FormFields, render_form, sanitize_redirect_path


class Confirmation(NamedTuple):
    title: str
    effects: Sequence[str]
    button: str  # empty if the action is not possible
    cancel_path: str
    reason_label: str = ""  # if set, the page has a `reason` field

    @property
    def digest(self) -> str:
        """The form returns this, so that the user confirms again if the effects have changed."""
        return hashlib.sha256(repr((self.title, *self.effects)).encode()).hexdigest()[:32]

    def is_confirmed(self, form: FormFields) -> bool:
        return form["confirmed"] == self.digest

    def render(
        self, request: Request, form: FormFields, error: SkillwardError | None = None
    ) -> Response:
        """Render a form that submits the fields of `form` again, with the digest."""
        carried = {name: value for name, value in form.items() if name not in ("csrf", "reason")}
        return render_form(
            request,
            "confirm",
            error,
            form,
            confirmation=self._replace(cancel_path=sanitize_redirect_path(self.cancel_path)),
            carried_fields=carried | {"confirmed": self.digest},
            has_changed=bool(form["confirmed"]) and not self.is_confirmed(form),
        )
