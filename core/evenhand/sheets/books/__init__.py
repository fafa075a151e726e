"""The file formats of workbooks: .xlsx, .ods and .xls."""
