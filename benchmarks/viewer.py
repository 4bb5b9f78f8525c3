"""A visitor that speaks Streamlit's protocol with no browser, so that thirty fit on a laptop."""

import asyncio
import base64
import io
import json
import secrets
import time
from typing import Any

from PIL import Image, ImageOps
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from ui.visitor import COOKIE

ENDED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
MOST_WAIT = 400


class Viewer:
    """Each action returns the seconds until the page has been redrawn."""

    def __init__(self, url: str) -> None:
        self.url, self.errors = url, []
        self.widgets: dict[str, tuple[str, Any, str]] = {}  # By key: kind, proto and fragment.
        self.polls: dict[str, float] = {}

    async def __aenter__(self) -> "Viewer":
        cookie = {"Cookie": f"{COOKIE}={secrets.token_hex(32)}"}
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = await connect(
            address,
            additional_headers=cookie,
            max_size=None,
            ping_interval=None,
            open_timeout=60,
            proxy=None,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def open(self, address: str) -> float:
        self.page, _, self.query = address.lstrip("/").partition("?")
        self.page_hash, self.states = "", {}
        return await self._rerun()

    def choices(self) -> dict[str, list[str]]:
        """The options of each slider and button row on the page itself."""
        return {
            key: [option if kind == "slider" else option.content for option in proto.options]
            for key, (kind, proto, _) in self.widgets.items()
            if kind in ("slider", "button_group")
        }

    async def set(self, key: str, option: str) -> float:
        _, proto, fragment = self.widgets[key]
        state = self.states[proto.id] = WidgetState(id=proto.id)
        state.string_array_value.data.append(option)
        return await self._rerun(fragment)

    async def press(self, label: str) -> float:
        proto, fragment = next(
            (proto, fragment)
            for kind, proto, fragment in self.widgets.values()
            if kind == "button" and proto.label == label
        )
        return await self._rerun(fragment, WidgetState(id=proto.id, trigger_value=True))

    async def draw(self, picture: Image.Image) -> float:
        file = io.BytesIO()
        ImageOps.expand(picture, (0, 40, 0, 0), "white").convert("RGBA").save(file, "PNG")
        drawing = {
            "raw": {"objects": []},
            "data": "data:image/png;base64," + base64.b64encode(file.getvalue()).decode(),
        }
        _, proto, fragment = self.widgets["pad-0"]
        self.states[proto.id] = WidgetState(
            id=proto.id, json_value=json.dumps({"drawing": drawing})
        )
        return await self._rerun(fragment)

    async def stay(self, seconds: float | None = None) -> None:
        """Poll progress bars as a browser does, for this long or else until none is left."""
        until = time.monotonic() + (MOST_WAIT if seconds is None else seconds)
        while time.monotonic() < until and (self.polls or seconds is not None):
            await asyncio.sleep(min(self.polls.values(), default=0.2))
            for fragment in list(self.polls):
                if fragment in self.polls:
                    await self._rerun(fragment, automatic=True)
        if seconds is None and self.polls:
            self.errors.append(f"/{self.page} never finished")

    async def _rerun(
        self, fragment: str = "", *triggers: WidgetState, automatic: bool = False
    ) -> float:
        request = BackMsg()
        run = request.rerun_script
        run.page_name, run.page_script_hash, run.query_string = (
            self.page,
            self.page_hash,
            self.query,
        )
        run.fragment_id, run.is_auto_rerun = fragment, automatic
        run.widget_states.widgets.extend([*self.states.values(), *triggers])
        started = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), MOST_WAIT))
            self._note(message)
            if message.WhichOneof("type") == "script_finished" and message.script_finished in ENDED:
                return time.perf_counter() - started

    def _note(self, message: Any) -> None:
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self.widgets, self.polls = {}, {}
            case "navigation":
                self.page_hash = message.navigation.page_script_hash
            case "auto_rerun":
                self.polls[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            case "stop_auto_rerun":
                for fragment in message.stop_auto_rerun.fragment_ids:
                    self.polls.pop(fragment, None)
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                proto = getattr(message.delta.new_element, kind)
                if kind == "exception" or (kind == "alert" and "failed" in proto.body):
                    self.errors.append(f"/{self.page}: {proto}")
                if name := getattr(proto, "id", ""):
                    key = name.split("-", 2)[-1]
                    self.widgets[name if key == "None" else key] = (
                        kind,
                        proto,
                        message.delta.fragment_id,
                    )
