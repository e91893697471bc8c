"""Hugging Face models, against transformers' own output and attention.

Each check has a process of its own, as in the app: PyTorch and TensorFlow never share one.
"""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKS = Path(__file__).with_name("hub_checks.py")


@pytest.mark.parametrize("check", ["marian", "flan_t5"])
@pytest.mark.needs("torch", "transformers")
def test_against_transformers(check, tmp_path):
    done = subprocess.run([sys.executable, CHECKS, check, tmp_path], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("the model cannot be downloaded")
    assert done.returncode == 0, done.stderr[-3000:]


def test_without_the_extra_the_message_says_what_to_install():
    code = "import sys, nmt.cli; sys.modules['torch'] = None; sys.exit(nmt.cli.main())"
    command = [sys.executable, "-c", code, "translate", "hf:any/name", "x"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "pip install '.[large]'" in done.stderr
