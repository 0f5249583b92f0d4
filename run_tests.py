"""Runs the tests on every core, installing what they need first. Arguments go to pytest."""

import sys

from scripts.checkout_environment import prepare, run

if __name__ == "__main__":
    prepare("test")
    sys.exit(run("python", "-m", "pytest", "--numprocesses=auto", "-rfEs", *sys.argv[1:]))
