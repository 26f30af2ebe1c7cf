"""The device authorization flow (RFC 8628): the user approves a code in a browser."""

import time
from collections.abc import Callable

from hub_client.account.credentials import validate_token
from hub_client.account.enrollment import get_machine_label
from hub_client.registry.api import ApiClient
from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import DeviceCode, DevicePoll, DeviceRequest, DeviceTokenResponse

_MAX_WAIT_SECONDS = 1800


def request_device_token(api: ApiClient, on_code: Callable[[DeviceCode], None]) -> str:
    request = DeviceRequest(label=f"skillward on {get_machine_label()}"[:100])
    code = api.call("POST", "device/code", DeviceCode, json=request)
    on_code(code)
    deadline = time.monotonic() + min(code.expires_in, _MAX_WAIT_SECONDS)
    while time.monotonic() < deadline:
        time.sleep(min(max(code.interval, 1), 60))
        response = api.call(
            "POST", "device/token", DeviceTokenResponse, json=DevicePoll(code.device_code)
        )
        if response.state == "approved":
            return validate_token(response.token, "the registry's response")
        if response.state == "access_denied":
            raise SkillwardError("the sign-in was denied in the browser")
        if response.state == "expired_token":
            break
    raise SkillwardError("the device code has expired", hint="run `skillward login` again")
