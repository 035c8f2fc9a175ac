"""Where the app keeps a user's own files: the secret, import profiles, recovery files and logs."""

import os
from pathlib import Path

import platformdirs


def user_folder() -> Path:
    """The owner-only folder for this user, or `SOCIALINK_HOME`."""
    folder = Path(
        os.environ.get("SOCIALINK_HOME") or platformdirs.user_data_dir("Socialink", appauthor=False)
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
