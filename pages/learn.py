"""How attention works: a short lesson."""

from nmt.ui.learn.page import learn_page

learn_page()
