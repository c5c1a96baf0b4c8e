"""Excel workbooks. calamine reads them and XlsxWriter makes new ones; a copy changes only the XML that it must."""

from textsim.files.xlsx.reader import SheetReader
from textsim.files.xlsx.writer import write_xlsx

__all__ = ["SheetReader", "write_xlsx"]
