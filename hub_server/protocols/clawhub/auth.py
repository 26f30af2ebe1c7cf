"""Discovery, `clawhub login` and `clawhub whoami`."""

from fastapi import Request
from msgspec import Struct

from hub_core.schemas.accounts import AccessLevel, DeviceCode, DeviceRequest, Label
from hub_server.accounts import device_flow
from hub_server.accounts.rate_limits import DEVICE_CODES
from hub_server.api.dependencies import (
    CurrentCaller,
    count_attempt,
    get_client_address,
    get_rate_limiter,
)
from hub_server.api.routing import CurrentContext
from hub_server.protocols.responses import Json, StructuredResponseError, create_plain_text_router

router = create_plain_text_router()

# `clawhub` stores its token in a plain file, so the scope excludes members and tokens.
_SCOPE: AccessLevel = "maintain"


class ClawHubDeviceRequest(Struct):
    label: Label = "clawhub"


class ClawHubDevicePoll(Struct):
    device_code: str


@router.get("/.well-known/clawhub.json")
def get_discovery_document(context: CurrentContext) -> Json:
    return {"apiBase": context.settings.public_url, "authBase": context.settings.public_url}


@router.get("/api/v1/whoami")
def get_current_user(caller: CurrentCaller) -> Json:
    return {"user": {"handle": caller.require_user()}}


@router.post("/api/cli/device/code")
def start_login(
    context: CurrentContext, request: Request, body: ClawHubDeviceRequest
) -> DeviceCode:
    count_attempt(request, DEVICE_CODES)
    with context.write() as tx:
        device_request = DeviceRequest(label=body.label, scope=_SCOPE)
        return device_flow.start_login(tx, device_request, get_client_address(request))


@router.post("/api/cli/device/token")
def poll_login(context: CurrentContext, request: Request, body: ClawHubDevicePoll) -> Json:
    get_rate_limiter(request).count_request(None, get_client_address(request))
    result = device_flow.poll_login(context, body.device_code)
    if result.state != "approved":
        raise StructuredResponseError(400, {"error": result.state})
    return {"access_token": result.token, "token_type": "Bearer", "scope": _SCOPE}
