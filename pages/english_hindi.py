"""English to Hindi."""

from nmt.ui.tasks import TASKS
from nmt.ui.translate import translation_page

translation_page(TASKS["en-hi"])
