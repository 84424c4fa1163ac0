"""The picture that stands in for an explorer in a saved notebook."""

import base64
import html

from lifekit._display import captions, jupyter, thumbnail
from lifekit._display.explorer.playing.session import Session
from lifekit._display.reopening import REMEDY

HOW_TO_PLAY = f"To play it, {REMEDY}"
# A reopened notebook has no widget to show in the output before the picture, and would say "model
# not found" there, so the picture hides it. A live explorer hides the picture instead (widget.js),
# and so does a live box of widgets, even after the explorer has been taken out of it.
_LIVE = f".lk-explorer,.lk-absent,{jupyter.LIVE_BOX}"
_STYLE = (
    f"{jupyter.WIDGET_OUTPUT}{jupyter.before_output_with('.lk-still')}:not(:has({_LIVE})),"
    f"{jupyter.OUTPUT}:has({jupyter.LIVE_BOX}) ~ * .lk-still{{display:none}}"
)


def summary(session: Session) -> str:
    """Say in one line what is on screen."""
    panels = [
        f"{session.label(panel)} ({captions.caption(pattern)})".lstrip()
        for panel, pattern in enumerate(session.patterns())
    ]
    return f"<Explorer at generation {captions.number(session.generation)}: {', '.join(panels)}>"


def still(session: Session, css_class: str) -> dict[str, str]:
    """Return a MIME bundle of what is on screen."""
    patterns = session.patterns()
    width = 480 if len(patterns) == 1 else 320
    pictures = [base64.b64encode(thumbnail.png(p, width=width)).decode() for p in patterns]
    figures = []
    for panel, (pattern, picture) in enumerate(zip(patterns, pictures, strict=True)):
        label = html.escape(session.label(panel))
        heading = f"<b>{label}</b>: " if label else ""
        caption = captions.caption(pattern)
        figures.append(
            '<div style="display:inline-block;margin-right:1em">'
            f'<img src="data:image/png;base64,{picture}" alt="{caption}">'
            f"<div>{heading}{caption}</div></div>"
        )
    page = (
        f'<div class="lk-still {css_class} tex2jax_ignore mathjax_ignore">'
        f"<style>{_STYLE}</style>{''.join(figures)}"
        f"<div><i>Generation {captions.number(session.generation)}. This is only a picture. "
        f"{HOW_TO_PLAY}</i></div></div>"
    )
    return {"text/html": page, "image/png": pictures[0], "text/plain": summary(session)}
