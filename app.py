"""Nazar's entry point: `streamlit run app.py`. Navigation and shared chrome, nothing else."""

import streamlit as st

from nmt.ui import chrome, frame, server
from nmt.ui.tasks import TASKS


def main() -> None:
    chrome.draw()
    pages = [task.page() for task in TASKS.values()] + [
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/learn.py", title="Learn"),
        st.Page("pages/talk.py", title="Talk"),
        st.Page("pages/train.py", title="Train"),
        st.Page("pages/your_models.py", title="Your models"),
    ]
    page = st.navigation(pages, position="top")
    with frame.around(page.title):
        page.run()


# Given a function, Streamlit does not run `pages/` by itself on a cold deep link.
app = st.App(
    main,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=server.lifespan,
    on_script_error=chrome.on_error,
)

if __name__ == "__main__":
    app.run()
