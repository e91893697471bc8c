"""Installing, starting, and what the server exposes."""

import ipaddress
import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
from driving import drawn, enter, serving, text_box
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]


def test_the_server_keeps_to_this_machine_and_outlives_its_worker(server, visit):
    page = visit(server.url)
    drawn(page)
    (worker,) = (p for p in server.process.children() if "nmt.inference.model" in p.cmdline())
    assert not worker.net_connections()
    for connection in server.process.net_connections():
        assert ipaddress.ip_address(connection.laddr.ip).is_loopback
    worker.kill()
    expect(enter(page, "شكرا جزيلا").locator(".nz-target")).to_contain_text("Thank")


def test_the_wheel_runs_elsewhere_from_a_cold_deep_link(tmp_path, visit):
    """The new environment borrows this one's libraries, but not its copy of Nazar."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    (wheel,) = tmp_path.glob("nazar_nmt-*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"nmt"}

    home = tmp_path / "environment"
    scripts = home / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
    (packages,) = home.rglob("site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    with serving([scripts / "nmt", "app"], tmp_path) as running:
        page = visit(f"{running.url}/english_hindi?text=Thank+you")
        expect(text_box(page)).to_have_value("Thank you")
        expect(page.get_by_text("Starting TensorFlow")).to_be_visible()
        drawn(page, "Thank you")
        expect(page.get_by_role("link", name="Chatbot")).to_be_visible()
        assert page.evaluate("[...document.fonts].every(font => font.status != 'error')")
        (worker,) = running.process.children()
        assert Path(worker.cwd()) == packages
    assert not psutil.wait_procs([worker], timeout=10)[1]


def test_an_unsupported_python_gets_one_line(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 0)")
    (tmp_path / "requirements.txt").touch()
    done = subprocess.run(
        ["make", "-f", ROOT / "Makefile", "run", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode and "need Python 3.11 to 3.14, not 3.9" in done.stderr.splitlines()[0]
    assert not (tmp_path / ".venv").exists()
