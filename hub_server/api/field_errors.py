"""Rewords a msgspec validation error as the limit that the field has."""

import re

from msgspec import inspect

from hub_server.errors import InvalidFieldError

_ERROR_LOCATION = re.compile(r"at `\$\.(\w+)`$|missing required field `(\w+)`$")


def describe_field_error(error: Exception, data_type: type) -> InvalidFieldError | None:
    """Return None unless `error` is about a missing or out-of-range top-level field."""
    message, info = str(error), inspect.type_info(data_type)
    if not (match := _ERROR_LOCATION.search(message)) or not isinstance(info, inspect.StructType):
        return None
    name = match[1] or match[2]
    for field in info.fields:
        if field.encode_name == name:
            problem = "is required" if match[2] else _describe_limit(field.type, message)
            if problem:
                return InvalidFieldError(name, f"the {name.replace('_', ' ')} field {problem}")
    return None


def _describe_limit(field_type: inspect.Type, message: str) -> str | None:
    match field_type:
        case inspect.UnionType(types=(inner_type, inspect.NoneType())):
            return _describe_limit(inner_type, message)
        case inspect.StrType(max_length=int(limit)) if "length <=" in message:
            return f"is over the limit of {limit:,} characters"
        case inspect.StrType() if "regex" in message:
            return "contains a character that is not allowed"
        case inspect.IntType(ge=int(low), le=int(high)):
            return f"must be a whole number from {low:,} to {high:,}"
        case inspect.LiteralType(values=values):
            return f"must be one of {', '.join(f'`{value}`' for value in values)}"
    return None
