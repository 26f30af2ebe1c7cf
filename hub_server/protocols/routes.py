"""Registers the routes for third-party clients."""

from fastapi import FastAPI

from hub_server.protocols import marketplace, pending_uploads, well_known
from hub_server.protocols.clawhub import actions, auth, publish, queries, verification


def mount_protocol_routes(app: FastAPI) -> None:
    clawhub = (auth, queries, verification, publish, actions)
    for module in (*clawhub, well_known, marketplace, pending_uploads):
        app.include_router(module.router)
