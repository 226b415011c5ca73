"""Files opened and queried in this process."""

import asyncio
import io

from tool_agent.core.attachments import Attachment, Hints, Offer
from tool_agent.reading.regions import Region
from tool_agent.tools.tables import tables_tool


class File:
    """`opened` is None if it is not taken for a table."""

    def __init__(self, data, name="t.csv", region="none", **hints):
        data = data.encode() if isinstance(data, str) else data

        async def copy(out, limit):
            out.write(data)

        self.tool = tables_tool()
        self.opened = asyncio.run(self.tool.opens(Offer(name, data, copy, Hints(**hints), Region(region))))
        self.attachment = Attachment(name, "", opened=self.opened)

    def query(self, sql, *others):
        return asyncio.run(self.tool(sql, attachments=[file.attachment for file in (self, *others)]))

    def rows(self, sql):
        return [tuple(row.values()) for row in self.query(sql).value]

    def column(self, name):
        return [value for (value,) in self.rows(f"SELECT {name} FROM t")]


def workbook(merged=(), **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()
