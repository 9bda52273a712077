"""Keeps an environment in step with the pinned dependencies, and starts Termbank from it.

    launch.py start [ARGUMENTS of `termbank serve`]
    launch.py test      installs what the tests need too, and prints the folder of the environment's commands

Whichever Python the system has runs this, so it keeps to the standard library and to the syntax of 3.6.
"""

import hashlib
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WINDOWS = sys.platform == "win32"

# The pins have wheels for these alone. docs/installing.md says the same.
VERSIONS = ("3.13", "3.12", "3.11", "3.14")
PLATFORMS = {("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "arm64"), ("Windows", "amd64")}
OLDEST_MACOS = 14
OLDEST_GLIBC = (2, 28)

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
LONGEST_PATH = 259  # on Windows, unless an administrator has lifted the limit
DEEPEST_FILE = 190  # characters that the longest of torch's licence files adds to the environment's path

# On Windows, platform.machine() names the processor even where Python is emulated, and wheels go by the Python.
PROBE = """
import json, platform, sys, sysconfig
print(json.dumps({
    "version": "%d.%d" % sys.version_info[:2],
    "usual": platform.python_implementation() == "CPython" and not sysconfig.get_config_var("Py_GIL_DISABLED"),
    "system": platform.system(),
    "machine": sysconfig.get_platform().split("-")[-1] if sys.platform == "win32" else platform.machine(),
    "macos": platform.mac_ver()[0],
    "libc": platform.libc_ver(),
    "base": sys.base_prefix,
}))
"""


def say(message):
    print(message, file=sys.stderr, flush=True)


def output_of(command):
    """None if it fails, or is not there."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)  # noqa: UP022
    except OSError:
        return None
    return None if done.returncode else done.stdout.decode("utf-8", "replace")


def facts_of(python):
    output = output_of([*python, "-c", PROBE])
    return json.loads(output.splitlines()[-1]) if output else None


def numbers(version):
    return tuple(map(int, re.findall(r"\d+", version)))


def objection(facts):
    """Why the dependencies cannot be installed for this Python, or nothing."""
    if facts is None:
        return "does not run"
    system, machine = facts["system"], facts["machine"]
    if (system, machine) == ("Darwin", "x86_64"):
        return "is for Intel Macs, which PyTorch no longer supports. On Apple silicon, install Python from python.org"
    if system == "Windows" and machine != "amd64":
        return f"is for {machine}, and on Windows the dependencies are built only for the 64-bit (x64) Python"
    if (system, machine) not in PLATFORMS:
        return f"runs on {system} {machine}, for which PyTorch is not built"
    # A Python built for older systems is told 10.16 by all later ones.
    if system == "Darwin" and facts["macos"] != "10.16" and numbers(facts["macos"]) < (OLDEST_MACOS,):
        return f"runs on macOS {facts['macos']}, and PyTorch needs macOS {OLDEST_MACOS} or later"
    if facts["version"] not in VERSIONS:
        return f"is Python {facts['version']}"
    if system == "Linux" and (facts["libc"][0] != "glibc" or numbers(facts["libc"][1]) < OLDEST_GLIBC):
        return "runs on a Linux without glibc {}.{} or later, which PyTorch needs".format(*OLDEST_GLIBC)
    return "" if facts["usual"] else "is not the usual build of Python, for which alone the dependencies are built"


def candidates():
    if os.environ.get("PYTHON"):
        return [[os.environ["PYTHON"]]]
    named = [["py", f"-{version}"] if WINDOWS else [f"python{version}"] for version in VERSIONS]
    return [[sys.executable], *named, ["python3"], ["python"]]


def choose_python():
    reasons = []
    for python in candidates():
        facts = facts_of(python)
        if not objection(facts):
            return python
        if facts or not reasons:
            reasons.append(f"  {' '.join(python)} {objection(facts)}.")
    sys.exit(
        "Nothing was installed, because no Python here can run Termbank:\n" + "\n".join(reasons) + "\n"
        f"It needs Python {min(VERSIONS)} to {max(VERSIONS)}. Install one from python.org, or set PYTHON to its path."
        " docs/installing.md lists the computers that it runs on."
    )


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def environment_folder():
    folder = ROOT / ".venv"
    if WINDOWS and len(str(folder)) + DEEPEST_FILE > LONGEST_PATH:
        return Path.home() / f".termbank-{digest(str(ROOT))[:6]}"
    return folder


def python_of(folder):
    return str(folder / "Scripts" / "python.exe" if WINDOWS else folder / "bin" / "python")


def is_sound(folder):
    """Whether the environment runs, on a Python that suits, and on the one in PYTHON if that is set."""
    facts = facts_of([python_of(folder)])
    if objection(facts):
        return False
    if os.environ.get("PYTHON"):
        chosen = facts_of(choose_python())
        return all(facts[name] == chosen[name] for name in ("base", "version"))
    return True


def create(folder):
    python = choose_python()
    if subprocess.call([*python, "-m", "venv", "--clear", str(folder)], stdout=sys.stderr):
        sys.exit(f"{' '.join(python)} could not make {folder}. On Debian and Ubuntu, install the package python3-venv.")


def pip(folder):
    return [python_of(folder), "-m", "pip", "--disable-pip-version-check"]


def has_nvidia_card():
    return "GPU" in (output_of(["nvidia-smi", "--list-gpus"]) or "")


def install_small_torch(folder):
    """On Linux, the torch of the usual index brings CUDA's libraries with it."""
    version = re.search(r"^torch==(\S+)", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE).group(1)
    if f"Version: {version}" in (output_of([*pip(folder), "show", "torch"]) or ""):
        return
    if has_nvidia_card():
        say("There is an NVIDIA card, so PyTorch comes with its CUDA libraries: about 3 GB more.")
        return
    command = [*pip(folder), "install", "--no-deps", f"torch=={version}+cpu"]
    index = os.environ.get("TERMBANK_TORCH_INDEX") or CPU_INDEX
    say("Installing PyTorch's build for computers without an NVIDIA card.")
    # Pip's own settings come first, for a folder of wheels or a mirror that has this build.
    if subprocess.call(command, stdout=sys.stderr, stderr=subprocess.DEVNULL) == 0:
        return
    if subprocess.call([*command, "--index-url", index, "--retries", "2"], stdout=sys.stderr):
        say(
            f"That build could not be had from {index}, so the usual one is taken, which is about 3 GB larger."
            " To avoid it, press Ctrl+C and set TERMBANK_TORCH_INDEX to a mirror: see docs/installing.md."
        )


def spell_in_ascii(folder):
    """On Windows, Python before 3.12.4 reads the checkout's path in the system's code page, which garbles Chinese."""
    for pointer in folder.glob("Lib/site-packages/*termbank*.pth"):
        pointer.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n")


def prepare(name, requirement):
    """Once this has succeeded, it needs no network until the dependencies change."""
    folder = environment_folder()
    stamp = folder / f"installed-{name}"
    wanted = digest(str(ROOT), *((ROOT / file).read_bytes() for file in ("pyproject.toml", "constraints.txt")))
    sound = is_sound(folder)
    if sound and stamp.is_file() and stamp.read_text() == wanted:
        return folder
    if not sound or not output_of([*pip(folder), "--version"]):
        create(folder)
    say(f"Installing Termbank's dependencies into {folder}. The first time, this downloads about 500 MB.")
    if sys.platform == "linux":
        install_small_torch(folder)
    command = [*pip(folder), "install", "--constraint", "constraints.txt", "--editable", requirement]
    if subprocess.call(command, cwd=str(ROOT), stdout=sys.stderr):
        sys.exit(
            "The installation failed, for the reason above. Start again to go on from there."
            " If downloads are slow or blocked, set PIP_INDEX_URL to a mirror: see docs/installing.md."
        )
    spell_in_ascii(folder)
    stamp.write_text(wanted)
    return folder


def start(arguments):
    command = [python_of(prepare("app", ".")), "-P", "-m", "termbank.site", "serve", "--open", *arguments]
    if not WINDOWS:
        os.execv(command[0], command)
    # Windows cannot put one program in another's place. Ctrl+C reaches both, and it is the server's to act on.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments):
    if WINDOWS:  # or pip, when redirected, prints a traceback for each line that holds a Chinese path
        os.environ["PYTHONIOENCODING"] = "utf-8"
    try:
        if arguments[:1] == ["start"]:
            start(arguments[1:])
        elif arguments == ["test"]:
            print(Path(python_of(prepare("test", ".[test]"))).parent)
        else:
            sys.exit(__doc__)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(sys.argv[1:])
