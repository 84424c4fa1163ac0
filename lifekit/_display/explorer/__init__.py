"""The explorer: a player and a drawing board for JupyterLab.

Each folder is one part, with its Python for the kernel beside its JavaScript for the browser.
api.py and explorer.js put the parts together.

    part         start in the kernel   and in the browser
    playing/     session.py            player.js
    viewing/     view.py               view.js
    drawing/     edits.py              drawing.js
    page/        export.py             page.js
    connection/  requests.py           widget.js
    controls/                          buttons, messages and numbers, which every part uses

The browser keeps the clock and draws, and asks the kernel for each generation. The kernel sends
nothing unasked, except when Python code sets the generation. docs/explorer-messages.md describes
the conversation.
"""

from lifekit._display.explorer.api import Explorer, explore, keep_answer

__all__ = ["Explorer", "explore", "keep_answer"]
