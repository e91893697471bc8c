"""Hugging Face models, in a process of their own: PyTorch and TensorFlow never share one."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKS = Path(__file__).with_name("hub")


@pytest.mark.needs("torch", "transformers")
def test_against_transformers():
    files = sorted(CHECKS.glob("check_*.py"))
    command = [sys.executable, "-m", "pytest", "-q", "--noconftest", "--tb=short", *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]


def test_without_the_extra_the_message_says_what_to_install():
    code = "import sys, nmt.cli; sys.modules['torch'] = None; sys.exit(nmt.cli.main())"
    command = [sys.executable, "-c", code, "translate", "hf:any/name", "x"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "pip install '.[large]'" in done.stderr
