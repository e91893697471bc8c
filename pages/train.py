"""Train a model."""

from nmt.ui.train.page import train_page

train_page()
