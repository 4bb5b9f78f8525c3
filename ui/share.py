"""The "Copy link" control, with a QR code for the room."""

import io
from urllib.parse import parse_qs, urlsplit

import segno
import streamlit as st

from . import components

LONGEST_CODED = 1500  # Past this a QR code is too fine for a phone at the back of a room.


@st.dialog("This view's link")
def _dialog(link: str) -> None:
    if len(link.encode()) <= LONGEST_CODED:
        picture = io.BytesIO()
        segno.make_qr(link, error="L").save(picture, kind="png", scale=16)
        st.container(horizontal_alignment="center").image(
            picture.getvalue(), width=400, output_format="PNG", alt="A QR code of the link"
        )
    st.code(link, language=None)
    address = urlsplit(link)
    if address.hostname in ("127.0.0.1", "localhost", "::1"):
        st.caption(
            "This address works on this computer only. To share it with a room, host the app."
        )
    if "own" in parse_qs(address.query):
        st.caption("Your data set stays private: others will see this view on MNIST.")


@st.fragment
def control() -> None:
    """Only the browser knows the whole address, so the button lives there."""
    components.mount("share", "share", {}, lambda link: st.session_state.update(_link=str(link)))
    if link := st.session_state.pop("_link", None):
        _dialog(link)
