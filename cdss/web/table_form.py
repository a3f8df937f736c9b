"""Uploading a table, and seeing how it was read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gradio as gr

from cdss.reports.audit import columns_section
from cdss.reports.card import sections_html
from cdss.schema.audit import ColumnProfile
from cdss.schema.problems import InputError
from cdss.tables.limits import MAX_FILE_BYTES, MEGABYTE
from cdss.tables.reading import read_table, sheet_names
from cdss.tables.roles import describe_columns
from cdss.tables.table import Table
from cdss.web.access import Visitor
from cdss.web.handlers import Values, html, message_box, on, picked, problems_html
from cdss.web.private_files import LIFETIME_SECONDS
from cdss.web.services import Services
from cdss.workflows.children import expect

Listener = Callable[[Table, Sequence[ColumnProfile], Values], Values]
"""Gives the updates that a newly read table calls for."""


class TableForm:
    """The table lives in the session's memory. Only a workbook stays on disk, for its other sheets.

    Parts that depend on the table ``follow`` it. Call ``wire`` once they all exist, with the
    components that should appear when there is a table.
    """

    def __init__(self, services: Services, workflow: str, *, label: str = "Table") -> None:
        """``workflow`` is what the table is for. Only ``"score"`` can do with ragged rows."""
        self._workflow = workflow
        self._read = partial(read_table, keep_ragged=workflow == "score")
        self._files = services.files
        limit = f"CSV, TSV, xlsx or ARFF, up to {MAX_FILE_BYTES // MEGABYTE} MB"
        self._upload = gr.File(label=f"{label}: {limit}", height=130)
        self._sheet = gr.Dropdown(label="Sheet", visible=False, interactive=True)
        self._sheet_picked = picked(self._sheet)
        self._message = message_box()
        self._preview = html(elem_classes="preview")
        self._workbook = gr.State("")
        self.state = gr.State(None, time_to_live=LIFETIME_SECONDS)
        self._listeners: list[Listener] = []
        self._inputs: list[Any] = []
        self._revealed: Sequence[Any] = ()
        self.outputs = [
            self._upload,
            self._sheet,
            self._preview,
            self._workbook,
            self.state,
            self._message,
        ]

    def follow(
        self, listener: Listener, outputs: Sequence[Any], inputs: Sequence[Any] = ()
    ) -> None:
        self._listeners.append(listener)
        self.outputs += outputs
        self._inputs += inputs

    def wire(self, revealed: Sequence[Any]) -> None:
        self._revealed = revealed
        self.outputs += revealed
        options: dict[str, Any] = {
            "message": self._message,
            "show_progress": "minimal",
            "show_progress_on": self._upload,
        }
        on(
            self._upload.upload,
            self._uploaded,
            [self._upload, *self._inputs],
            self.outputs,
            **options,
        )
        inputs = [self._sheet, self._workbook, *self._inputs]
        on(self._sheet_picked, self._sheet_chosen, inputs, self.outputs, **options)

    def table(self, values: Values) -> Table:
        """The table, in an event that has ``state`` among its inputs."""
        if values[self.state] is None:
            raise InputError("Upload a table first. One is kept for an hour at most.")
        return values[self.state]

    def showing(self, table: Table, values: Values) -> Values:
        """The updates of ``outputs`` that put a table on this form."""
        expect(self._workflow)
        profiles = describe_columns(table)
        where = f"{table.name}, sheet {table.sheet}" if table.sheet else table.name
        about = f"{where}: {table.n_rows:,} rows, {len(table.columns):,} columns."
        updates = {
            self.state: table,
            self._preview: sections_html([columns_section(profiles, [about, *table.notes])]),
            **{component: gr.update(visible=True) for component in self._revealed},
        }
        for listener in self._listeners:
            updates |= listener(table, profiles, values)
        return updates

    def _uploaded(self, values: Values, visitor: Visitor) -> Values:
        file = self._files.adopt(values[self._upload], visitor.name)
        updates = {
            self._upload: None,
            self._workbook: file.token,
            self._sheet: gr.update(visible=False),
        }
        sheets: Sequence[str] = ()
        try:
            sheets = sheet_names(file.path, name=file.name)
            table = self._read(file.path, name=file.name)
        except InputError as error:
            chosen, shown = None, self._refusing(error)
        else:
            chosen, shown = table.sheet, self.showing(table, values)
        finally:
            if len(sheets) < 2:
                file.path.unlink()
        if len(sheets) > 1:
            updates[self._sheet] = gr.update(visible=True, choices=list(sheets), value=chosen)
        return updates | shown

    def _sheet_chosen(self, values: Values, visitor: Visitor) -> Values:
        try:
            if not (file := self._files.find(values[self._workbook], visitor.name)):
                raise InputError("The workbook has expired. Upload it again.")
            table = self._read(file.path, sheet=values[self._sheet], name=file.name)
        except InputError as error:
            return self._refusing(error)
        return self.showing(table, values)

    def _refusing(self, error: InputError) -> Values:
        """The table before must not stay on, as if it were the new one."""
        hidden = {component: gr.update(visible=False) for component in self._revealed}
        return {**hidden, self.state: None, self._preview: "", self._message: problems_html(error)}
