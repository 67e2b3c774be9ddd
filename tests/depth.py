"""`make test` draws fewer random cases and leaves out the tests marked slow. Any other run is full."""

import os

import pytest

IS_QUICK = bool(os.environ.get("WEIGHUP_TESTS_QUICK"))


def draws(full):
    return max(1, full // 5) if IS_QUICK else full


def slow(*values, **named):
    """One case of a parametrized test."""
    return pytest.param(*values, marks=pytest.mark.slow, **named)
