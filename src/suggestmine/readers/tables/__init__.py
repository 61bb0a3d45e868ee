"""Rows and columns of any layout, and the survey tools that write them."""
