"""Displays a report or one of its figures in a notebook, without using the network."""

import html

from thalweg._core import render_figure_page


def wrap_in_iframe(report_html: str, height: int) -> str:
    """Returns an iframe whose sandbox isolates `report_html`, trusted or not, from the notebook."""
    return (
        f'<iframe sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(report_html)}" '
        f'style="width: 100%; height: {height}px; border: 0; resize: vertical"></iframe>'
    )


class Figure:
    """The first figure in `report_html` that has a panel of the given `kind`."""

    def __init__(self, report_html: str, kind: str) -> None:
        self.kind = kind
        self.html = render_figure_page(report_html, kind)

    def __repr__(self) -> str:
        return f"<thalweg figure {self.kind}>"

    def _repr_html_(self) -> str:
        return wrap_in_iframe(self.html, height=660)
