"""Excel workbooks. calamine reads them and XlsxWriter makes new ones; a copy changes only the XML that it must."""

from textsim.files.formats.xlsx.reader import XlsxReader
from textsim.files.formats.xlsx.writer import write_xlsx

__all__ = ["XlsxReader", "write_xlsx"]
