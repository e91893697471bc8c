"""The preview's controls begin at what the file suggests, and change how it is read."""

from pathlib import Path

from streamlit.testing.v1 import AppTest


def page(path):
    import streamlit as st

    from nmt.ui.reading import read_as

    st.session_state["corpus"] = read_as([path])


def shown(path):
    app = AppTest.from_function(page, args=(str(path),), default_timeout=60).run()
    return app, lambda: list(app.session_state["corpus"].pairs())


def control(app, label):
    return next(box for box in app.selectbox if box.label == label)


def test_the_columns_the_header_and_the_direction(tmp_path):
    (tmp_path / "a.csv").write_text("en,ar,hi\nyes,نعم,हाँ\n", "utf-8")
    app, pairs = shown(tmp_path / "a.csv")
    assert [box.value for box in app.selectbox] == [1, None, None]
    control(app, "Source column").set_value(2)
    control(app, "Target column").set_value(0).run()
    assert pairs() == [("हाँ", "yes")]
    app.toggle[0].set_value(True).run()
    assert pairs() == [("yes", "हाँ")]
    control(app, "Header").set_value(0).run()
    control(app, "Source column").set_value(0)
    control(app, "Target column").set_value(1).run()
    assert pairs() == [("ar", "en"), ("نعم", "yes")]


def test_the_sheet():
    app, pairs = shown(Path(__file__).parent / "files" / "two-sheets.xlsx")
    assert pairs()[1] == ("15", "١٥")
    control(app, "Sheet").set_value("Dates").run()
    assert pairs() == [("3 March 1999", "1999-03-03")]
