# Sourced by start and test: keeps .venv in step with the pinned dependencies.

find_python() {
    for candidate in "${PYTHON:-python3}" python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Termbank needs Python 3.11 or later. Install it, or set PYTHON to its path." >&2
    return 1
}

# install NAME REQUIREMENT. Once it has succeeded it needs no network until the dependencies change.
install() {
    stamp=".venv/installed-$1"
    wanted=$({ pwd; cat pyproject.toml constraints.txt; } | cksum)
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -m venv --clear .venv
    fi
    echo "Installing Termbank's dependencies into .venv. The first time takes a few minutes." >&2
    if ! .venv/bin/python -m pip install --disable-pip-version-check -c constraints.txt -e "$2" >.venv/install.log 2>&1; then
        tail -n 20 .venv/install.log >&2
        echo "The installation failed. It needs a network connection; the whole log is in .venv/install.log." >&2
        return 1
    fi
    echo "$wanted" >"$stamp"
}
