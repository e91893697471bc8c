"""Models side by side."""

from nmt.ui.compare import compare_page

compare_page()
