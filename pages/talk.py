"""The prepared views of a talk."""

from nmt.ui.talk import talk_page

talk_page()
