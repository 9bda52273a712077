"""The folder that holds everything an installation stores."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def home_path() -> Path:
    chosen = os.environ.get("TERMBANK_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("termbank", appauthor=False)


def secret_key(home: Path) -> str:
    """This home's own key, made together with the home on first use."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50), encoding="ascii")
        return path.read_text(encoding="ascii").strip()
