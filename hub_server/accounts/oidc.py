"""OpenID Connect client: the authorization code flow, with PKCE and a nonce."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from hub_core.errors import SkillwardError
from hub_core.urls import is_loopback
from hub_server.errors import UnauthenticatedError, UnavailableError

_VARIABLE_PREFIX = "SKILLWARD_OIDC_"
_TIMEOUT_SECONDS = 10
_MAX_GROUPS = 500
_TENANT_PLACEHOLDER = "{tenantid}"  # in the issuer of Entra's `common` and `organizations`
_log = logging.getLogger(__name__)


class AuthorizationRequest(NamedTuple):
    url: str
    state: str
    nonce: str
    verifier: str


class IdentityClaims(NamedTuple):
    subject: str
    suggested_name: str
    groups: list[str] | None  # None: unknown, because the userinfo request was refused
    payload: Mapping[str, Any]


class OidcProvider:
    def __init__(self, issuer: str) -> None:
        if not (issuer.startswith("https://") or is_loopback(issuer)) or not _get_setting(
            "CLIENT_ID"
        ):
            raise SkillwardError(
                "the OpenID provider configuration is invalid",
                hint="set SKILLWARD_OIDC_ISSUER to an HTTPS URL, and set SKILLWARD_OIDC_CLIENT_ID",
            )
        self.issuer = issuer.rstrip("/")
        self.name = _get_setting("NAME") or urlsplit(issuer).hostname

    @classmethod
    def from_environment(cls) -> Self | None:
        return cls(issuer) if (issuer := _get_setting("ISSUER")) else None

    def create_authorization_request(self, redirect_uri: str) -> AuthorizationRequest:
        parameters = self._call_provider(
            lambda: self._client.create_authorization_url(redirect_uri)
        )
        return AuthorizationRequest(
            parameters["url"], parameters["state"], parameters["nonce"], parameters["code_verifier"]
        )

    def exchange_code(
        self, redirect_uri: str, code: str, nonce: str, verifier: str
    ) -> IdentityClaims:
        claims, is_complete = self._call_provider(
            lambda: self._fetch_claims(redirect_uri, code, nonce, verifier)
        )
        if not claims or not _is_valid_string(claims["sub"]):
            raise UnauthenticatedError(f"{self.name} returned no valid `sub` claim")
        groups_claim = _get_setting("GROUPS_CLAIM")
        groups = get_claim_values(claims, groups_claim)
        # Reading an incomplete list as complete would remove the user's roles and bar their keys.
        is_omitted = not groups and groups_claim in (claims.get("_claim_names") or ())
        if is_omitted or len(groups) > _MAX_GROUPS:
            raise UnauthenticatedError(
                f"your account has too many groups for {self.name} to send in `{groups_claim}`",
                hint="ask the registry's operator to have the provider send only the groups "
                "that are assigned to this application",
            )
        # A subject is unique only within its tenant.
        subject = f"{claims['tid']}/{claims['sub']}" if self._is_multi_tenant else claims["sub"]
        name = str(claims.get("preferred_username") or claims.get("email") or "").partition("@")[0]
        return IdentityClaims(subject, name, groups if is_complete else None, claims)

    @property
    def _is_multi_tenant(self) -> bool:
        return _TENANT_PLACEHOLDER in self._client.server_metadata.get("issuer", "")

    def _fetch_claims(
        self, redirect_uri: str, code: str, nonce: str, verifier: str
    ) -> tuple[Any, bool]:
        """Return the claims, and False if the groups claim may be missing from them."""
        client = self._client
        metadata = client.load_server_metadata()
        methods = metadata.get("token_endpoint_auth_methods_supported") or ()
        is_post_only = "client_secret_post" in methods and "client_secret_basic" not in methods
        if client.client_secret and is_post_only:
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
        token = client.fetch_access_token(redirect_uri, code=code, code_verifier=verifier)

        def is_tenant_issuer(claims: Mapping[str, Any], issuer: str) -> bool:
            tenant = claims.get("tid")
            template: str = metadata["issuer"]
            return _is_valid_string(tenant) and issuer == template.replace(
                _TENANT_PLACEHOLDER, str(tenant)
            )

        options = {"iss": {"essential": True, "validate": is_tenant_issuer}}
        token_claims = client.parse_id_token(
            token, nonce, options if self._is_multi_tenant else None
        )
        if not token_claims or "userinfo_endpoint" not in metadata:
            return token_claims, True
        token["userinfo"] = token_claims
        try:
            # A conforming provider returns names and groups here, not in the ID token.
            return {**client.userinfo(token=token), **token_claims}, True
        except OSError as error:
            groups_claim = _get_setting("GROUPS_CLAIM")
            is_complete = not groups_claim or _get_claim(token_claims, groups_claim) is not None
            status = getattr(getattr(error, "response", None), "status_code", None)
            if status not in (401, 403) and not is_complete:
                raise  # a transient failure: the user can retry
            _log.warning("userinfo of %s failed, so only the ID token is used", self.issuer)
            return token_claims, is_complete

    def _call_provider(self, request: Callable[[], Any]) -> Any:
        from authlib.common.errors import AuthlibBaseError

        hint = "try again; if the error persists, tell the registry's operator"
        try:
            return request()
        except AuthlibBaseError as error:
            _log.warning("sign-in through %s was refused: %r", self.issuer, error.error)
            raise UnauthenticatedError(
                f"{self.name} did not confirm the sign-in", hint=hint
            ) from error
        except (OSError, ValueError, RuntimeError) as error:
            _log.warning("%s returned no valid response: %r", self.issuer, error)
            raise UnavailableError(f"{self.name} returned no valid response", hint=hint) from error

    @cached_property
    def _client(self) -> Any:
        # Imported here: authlib is slow to load, and most registries have no provider.
        from authlib.integrations import base_client
        from authlib.integrations.requests_client import OAuth2Session

        class Client(base_client.OAuth2Mixin, base_client.OpenIDMixin, base_client.BaseApp[Any]):
            client_cls = OAuth2Session

        template = re.sub(
            r"(?<=/)(common|organizations)(?=/v2\.0$)", _TENANT_PLACEHOLDER, self.issuer
        )
        expected_metadata: dict[str, Any] = {"issuer": template} if template != self.issuer else {}
        return Client(
            base_client.FrameworkIntegration("oidc"),
            client_id=_get_setting("CLIENT_ID"),
            client_secret=_get_setting("CLIENT_SECRET") or None,
            server_metadata_url=f"{self.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": f"openid {_get_setting('SCOPES') or 'profile email'}",
                "code_challenge_method": "S256",
                "default_timeout": _TIMEOUT_SECONDS,
            },
            **expected_metadata,
        )


def get_claim_values(claims: Mapping[str, Any], name: str) -> list[str]:
    """`name` is a claim's name, or a dotted path such as `realm_access.roles`."""
    value = _get_claim(claims, name)
    items = value if isinstance(value, list) else [value]
    texts = (str(item).lower() if isinstance(item, int) else item for item in items)
    return [text for text in texts if _is_valid_string(text)]


def _get_claim(claims: Mapping[str, Any], name: str) -> Any:
    value: Any = claims
    for key in [name] if name in claims else name.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _get_setting(name: str) -> str:
    return os.environ.get(_VARIABLE_PREFIX + name, "").strip()


def _is_valid_string(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 255 and value.isprintable()
