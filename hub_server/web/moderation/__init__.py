"""Pages for moderation: the queue, decisions, abuse reports and the event log."""

from fastapi import APIRouter

from hub_server.web.moderation import decisions, events, queue, reports

router = APIRouter()
for _module in (queue, decisions, reports, events):
    router.include_router(_module.router)
