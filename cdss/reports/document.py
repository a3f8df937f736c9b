"""A report as data: sections of text, tables and figures, rendered to one self-contained file."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any


@dataclass(frozen=True)
class Text:
    """A paragraph. ``warning`` sets it off, for what a reader must not miss."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Grid:
    """A table whose cells are already worded."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


@dataclass(frozen=True)
class Chart:
    """A Plotly figure. Pass users' text through ``plot_text`` before it enters one."""

    figure: Any
    caption: str = ""


Block = Text | Grid | Chart


@dataclass(frozen=True)
class Section:
    """Blocks under one heading. The app folds an ``appendix`` away."""

    title: str
    blocks: Sequence[Block]
    appendix: bool = False


@dataclass(frozen=True)
class Document:
    """A whole report. All text is escaped when it is rendered."""

    title: str
    sections: Sequence[Section]
    subtitle: str = ""

    def html(self) -> str:
        """One page that needs no other file and makes no request."""
        from plotly.offline import get_plotlyjs

        from cdss.reports.rendering import render

        has_chart = any(isinstance(b, Chart) for section in self.sections for b in section.blocks)
        return render("document.html", document=self, plotly=get_plotlyjs() if has_chart else "")


def plot_text(text: str, *, longest: int = 200) -> str:
    """Keep text literal in a Plotly label, which would otherwise interpret tags and ``%{}``."""
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return escape(text, quote=False).replace("%{", "%&#123;")
