"""The entry point: `streamlit run app.py`."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from core import lab
from core.runtime import allocator, settings
from core.runtime.jobs import queue
from core.threads import single_threaded_blas
from ui.visitor import CookieMiddleware

allocator.prepare()
logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("core").setLevel(settings.log_level())


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # BLAS's own threads spin while they wait, which stalls everyone once viewers share the cores.
    with single_threaded_blas():
        if settings.warms_up():
            queue.warm_up(lab.warm_up_tasks())
        yield
        await asyncio.to_thread(queue.cancel_all)


# Navigation lives in the shell: here, a fresh server's first request for /pca would skip it.
app = st.App(
    Path(__file__).parent / "pages" / "_shell.py",
    lifespan=lifespan,
    middleware=[Middleware(CookieMiddleware)],
)
