"""A small English chatbot."""

from nmt.ui.chat import chat_page
from nmt.ui.tasks import TASKS

chat_page(TASKS["chat"])
