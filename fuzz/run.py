"""Each parser under a coverage-guided fuzzer: `make fuzz [PARSERS=prices] [SECONDS=60]`.

A parser may answer, or raise WeighupError. Anything else is a fault, and so is a stall.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import traceback
from hashlib import sha1
from pathlib import Path

FOUND = Path(__file__).resolve().parent / "found"
PARSERS = ("prices", "specs", "tables", "offers", "feeds", "pages", "requests", "decisions")


def fuzz(name, seconds, folder):
    import atheris

    with atheris.instrument_imports(include=["weighup"]):
        import parsers

        parse, samples, longest = parsers.prepared(name)
        for sample in samples:  # which loads the modules that are loaded late
            parsers.attempt(parse, sample)
    for number, sample in enumerate(samples):
        Path(folder, "inputs", str(number)).write_bytes(sample)

    def attempt(content):
        """It goes on after a fault, and keeps one input for each place that fails."""
        try:
            parsers.attempt(parse, content)
        except Exception as error:
            place = str(
                [(one.filename, one.lineno) for one in traceback.extract_tb(error.__traceback__)[-3:]]
            )
            if not (kept := FOUND / f"{name}-crash-{sha1(place.encode()).hexdigest()[:8]}").exists():
                kept.write_bytes(content)
                kept.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")

    Path(folder, "words").write_text(parsers.dictionary())
    limits = [f"-max_total_time={seconds}", f"-max_len={longest}", "-timeout=10", "-rss_limit_mb=2000"]
    atheris.Setup(
        [name, f"{folder}/inputs", f"-dict={folder}/words", f"-artifact_prefix={FOUND}/{name}-", *limits],
        attempt,
    )
    atheris.Fuzz()


def main(seconds, *names):
    shutil.rmtree(FOUND, ignore_errors=True)
    FOUND.mkdir()
    for name in names or PARSERS:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "inputs").mkdir()
            env = os.environ | {"WEIGHUP_HOME": f"{folder}/home", "WEIGHUP_OFFLINE": "1"}
            command = [sys.executable, Path(__file__).resolve(), "--one", name, seconds, folder]
            done = subprocess.run(
                command, env=env, cwd=folder, capture_output=True, text=True, errors="replace"
            )
        faults = [one for one in FOUND.glob(f"{name}-*") if not one.suffix]
        print(f"{name}: {len(faults)} faults. {done.stderr.strip().splitlines()[-1]}", flush=True)
        if done.returncode:
            (FOUND / f"{name}.log").write_text(done.stderr[-20_000:])
    return any(FOUND.iterdir())


if __name__ == "__main__":
    sys.exit(fuzz(*sys.argv[2:]) if sys.argv[1] == "--one" else main(*sys.argv[1:]))
