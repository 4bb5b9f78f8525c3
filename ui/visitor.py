"""Which browser this is. Its secret lives in a cookie, so no link can carry it."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.workspace.store import Workspace

COOKIE = "digitlab_visitor"
LIFETIME = 400 * 24 * 3600  # The most that browsers allow. Every visit renews it.
SECRET = re.compile(r"[0-9a-f]{64}")


class CookieMiddleware:
    """Hands each browser its secret with the page itself."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and "text/html" in (
                request := HTTPConnection(scope)
            ).headers.get("accept", ""):
                known = request.cookies.get(COOKIE, "")
                secret = known if SECRET.fullmatch(known) else secrets.token_hex(32)
                secure = (
                    "; Secure"
                    if "https" in (scope["scheme"], request.headers.get("x-forwarded-proto"))
                    else ""
                )
                headers = MutableHeaders(scope=message)
                headers.append(
                    "set-cookie",
                    f"{COOKIE}={secret}; Max-Age={LIFETIME}; Path=/; HttpOnly;"
                    f" SameSite=Lax{secure}",
                )
                headers["cache-control"] = "private, no-cache"  # No proxy may pass it to another.
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def is_remembered() -> bool:
    secret = st.context.cookies.get(COOKIE)
    return isinstance(secret, str) and bool(SECRET.fullmatch(secret))


def workspace() -> Workspace:
    """Without the cookie, one that lasts only as long as this tab."""
    if is_remembered():
        return Workspace(st.context.cookies[COOKIE])
    return Workspace(st.session_state.setdefault("_secret", secrets.token_hex(32)))


def warn_if_forgotten() -> None:
    if not is_remembered():
        st.warning(
            "Cookies do not reach the app, so what you store lasts only as long as this tab. Export"
            " your workspace under Your data to keep it."
        )
