"""The models that a person has trained or added."""

from nmt.ui.your_models import your_models_page

your_models_page()
