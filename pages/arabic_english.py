"""Arabic to English."""

from nmt.ui.tasks import ARABIC_ENGLISH
from nmt.ui.translate import translation_page

translation_page(ARABIC_ENGLISH)
