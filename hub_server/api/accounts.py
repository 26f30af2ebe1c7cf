"""The account API."""

from fastapi import Request

from hub_core.schemas import accounts as schemas
from hub_server.accounts import device_flow, members, owners, tokens
from hub_server.accounts.rate_limits import DEVICE_CODES
from hub_server.api.dependencies import (
    CurrentCaller,
    count_attempt,
    get_client_address,
    get_rate_limiter,
)
from hub_server.api.routing import CurrentContext, JsonRouter
from hub_server.catalog import key_enrollment

router = JsonRouter(prefix="/v1", tags=["accounts"])


@router.get("/me", name="identify")
def get_identity(context: CurrentContext, caller: CurrentCaller) -> schemas.Identity:
    with context.read() as tx:
        return tokens.describe_identity(tx, caller)


@router.post("/device/code")
def start_device_login(
    context: CurrentContext, request: Request, body: schemas.DeviceRequest
) -> schemas.DeviceCode:
    count_attempt(request, DEVICE_CODES)
    with context.write() as tx:
        return device_flow.start_login(tx, body, get_client_address(request))


@router.post("/device/token")
def poll_device_login(
    context: CurrentContext, request: Request, body: schemas.DevicePoll
) -> schemas.DeviceTokenResponse:
    get_rate_limiter(request).count_request(None, get_client_address(request))
    return device_flow.poll_login(context, body.device_code)


@router.get("/tokens")
def list_tokens(context: CurrentContext, caller: CurrentCaller) -> list[schemas.TokenInfo]:
    with context.read() as tx:
        return tokens.list_tokens(tx, caller)


@router.post("/tokens")
def create_token(
    context: CurrentContext, caller: CurrentCaller, body: schemas.TokenRequest
) -> schemas.NewToken:
    with context.write() as tx:
        return tokens.create_token(tx, caller, body)


@router.delete("/tokens/{token_id}")
def revoke_token(context: CurrentContext, caller: CurrentCaller, token_id: str) -> None:
    with context.write() as tx:
        tokens.revoke_token(tx, caller, token_id)


@router.post("/owners")
def create_organisation(
    context: CurrentContext, caller: CurrentCaller, body: schemas.OwnerRequest
) -> schemas.OwnerInfo:
    with context.write() as tx:
        return owners.create_organisation(tx, caller, body)


@router.get("/owners/{owner}")
def show_owner(context: CurrentContext, _: CurrentCaller, owner: str) -> schemas.OwnerInfo:
    with context.read() as tx:
        return owners.describe_owner(owners.get_owner(tx, owner))


@router.patch("/owners/{owner}")
def change_owner(
    context: CurrentContext, caller: CurrentCaller, owner: str, body: schemas.OwnerSettings
) -> schemas.OwnerInfo:
    with context.write() as tx:
        return owners.update_owner(tx, caller, owner, body)


@router.delete("/owners/{owner}")
def delete_organisation(context: CurrentContext, caller: CurrentCaller, owner: str) -> None:
    with context.write() as tx:
        owners.delete_organisation(tx, caller, owner)


@router.get("/owners/{owner}/members")
def list_members(
    context: CurrentContext, caller: CurrentCaller, owner: str
) -> list[schemas.MemberInfo]:
    with context.read() as tx:
        return members.list_members(tx, caller, owner)


@router.put("/owners/{owner}/members/{user}")
def set_member(
    context: CurrentContext,
    caller: CurrentCaller,
    owner: str,
    user: str,
    body: schemas.MemberRequest,
) -> None:
    with context.write() as tx:
        members.set_member(tx, caller, owner, user, body.role)


@router.delete("/owners/{owner}/members/{user}")
def remove_member(context: CurrentContext, caller: CurrentCaller, owner: str, user: str) -> None:
    with context.write() as tx:
        members.remove_member(tx, caller, owner, user)


@router.get("/owners/{owner}/keys")
def list_keys(context: CurrentContext, caller: CurrentCaller, owner: str) -> schemas.OwnerKeys:
    with context.read() as tx:
        return key_enrollment.list_owner_keys(tx, caller, owner)


@router.post("/owners/{owner}/keys")
def request_key(
    context: CurrentContext, caller: CurrentCaller, owner: str, body: schemas.KeyRequest
) -> schemas.KeyInfo:
    """Submit a key for approval."""
    with context.write() as tx:
        return key_enrollment.request_key(tx, caller, owner, body)


@router.delete("/owners/{owner}/keys/{key}")
def deny_key(context: CurrentContext, caller: CurrentCaller, owner: str, key: str) -> None:
    """Delete a pending key. An enrolled key is withdrawn with a key chain link."""
    with context.write() as tx:
        key_enrollment.deny_key(tx, caller, owner, key)


@router.get("/owners/{owner}/keys/{key}/releases")
def list_signed_releases(
    context: CurrentContext, caller: CurrentCaller, owner: str, key: str
) -> list[schemas.SignedRelease]:
    with context.read() as tx:
        return key_enrollment.list_signed_releases(tx, caller, owner, key)


@router.put("/owners/{owner}/chain")
def add_link(
    context: CurrentContext, caller: CurrentCaller, owner: str, body: schemas.LinkRequest
) -> schemas.LinkResult:
    """Append a link to the key chain. The request is idempotent."""
    with context.write() as tx:
        return key_enrollment.add_link(tx, caller, owner, body)
