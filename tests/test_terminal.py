"""The command as a process: consoles, pipes, signals and shells."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest
from depth import slow
from manual import ROOT

LAPTOPS = ("compare", "--from", str(ROOT / "examples/laptops.csv"))
COMMAND = (sys.executable, "-m", "weighup")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a terminal")


def run(*words, **variables):
    return subprocess.run([*COMMAND, *words], capture_output=True, env=os.environ | variables, input=b"")


def test_the_version_is_that_of_the_package():
    assert run("--version").stdout.split() == [b"weighup", version("weighup").encode()]


def test_a_mistyped_command_is_matched(weighup):
    done = weighup("comapre")
    assert done.exit_code == 2 and "Did you mean 'compare'?" in done.stderr


@pytest.mark.parametrize("encoding", ["gbk", *map(slow, ["cp1252", "cp866", "ascii"])])
def test_a_console_that_is_not_utf8_gets_what_it_can_show(encoding):
    legacy = {"PYTHONIOENCODING": encoding, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    sheet = ("compare", "--from", str(ROOT / "examples/laptops-cn.csv"))
    help_, table, data = (
        run(*words, **legacy) for words in (("basket", "-h"), sheet, (*sheet, "--format=json"))
    )
    assert [(one.returncode, one.stderr) for one in (help_, table, data)] == [(0, b"")] * 3
    assert "Air 13" in table.stdout.decode(encoding) and "星辰 Air 13" in data.stdout.decode()
    assert not re.search(r"\?\d,\d{3}", table.stdout.decode(encoding))  # a price keeps some sign


@posix_only
def test_a_closed_stdout_is_no_fault():
    words = [*COMMAND, "compare", "--from", ROOT / "examples/laptops.csv"]
    done = subprocess.run(words, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
@pytest.mark.slow
def test_a_terminal_gets_colour_unless_told_not_to(no_color, is_coloured):
    import pexpect

    env = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    shown = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *LAPTOPS], env=env).read()
    assert b"Boreal" in shown and (b"\x1b[" in shown) == is_coloured


@posix_only
@pytest.mark.parametrize("words", [LAPTOPS, ("--help",), ("export",), ("rates", "vat", "--format=csv")])
@pytest.mark.slow
def test_a_closed_pipe_ends_it_quietly(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


@posix_only
@pytest.mark.parametrize(
    ("words", "said"), [(("compare", "--from"), b"Stopped.\n"), (("import",), b"shows which.\n")]
)
@pytest.mark.slow
def test_ctrl_c_stops_it_without_a_traceback(words, said):
    os.mkfifo("slow.csv")
    with (
        subprocess.Popen(
            [*COMMAND, *words, "slow.csv"],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        ) as process,
        Path("slow.csv").open("wb"),  # which waits until the command has opened it
    ):
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert (errors := process.stderr.read()).endswith(said) and b"Traceback" not in errors


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("co", "compare completion"),
        ("offers --ship-", "--ship-to"),
        ("sources re", "refresh remove"),
        ("offers --depth d", "deep"),
        ("compare --preset t", "travel"),
        ("compare --from la", "-o default"),
        ("offers a.html b", "-o default"),
    ],
)
@pytest.mark.slow
def test_bash_completes_commands_options_and_files(installed, typed, offered):
    script = f"""
        compopt() {{ COMPREPLY+=("$@"); }}
        source <(weighup completion bash)
        COMP_WORDS=(weighup {typed}) COMP_CWORD={len(typed.split())}
        _weighup_completion weighup; echo "${{COMPREPLY[@]}}"
    """
    env = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    assert subprocess.check_output([installed("bash"), "-c", script], env=env, text=True).strip() == offered
