"""The formats of an exported figure. Kept apart so that asking does not load matplotlib."""

FORMATS = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF document"}
REPORT_FORMATS = {"pdf": "PDF report", "docx": "Word document"}
