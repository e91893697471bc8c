"""English to Hindi."""

from nmt.ui.tasks import ENGLISH_HINDI
from nmt.ui.translate import translation_page

translation_page(ENGLISH_HINDI)
