"""The macOS app, in a disk image. Untested."""

import platform
from pathlib import Path

from steps import DIST, VERSION, emptied, native_toolchain, run


def build_macos() -> Path:
    tools = native_toolchain()
    frozen = tools.freeze()
    image = emptied(frozen / "image")
    app = (frozen / "Socialink.app").rename(image / "Socialink.app")
    # A bundle keeps data among its resources, and links to it from beside the libraries.
    tools.check_and_warm(app / "Contents/MacOS/socialink", app / "Contents/Resources")
    (app / "Contents/Frameworks/kernels").symlink_to("../Resources/kernels")
    run("codesign", "--force", "--deep", "--sign", "-", app)
    (image / "Applications").symlink_to("/Applications")
    out = DIST / f"socialink-{VERSION}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "Socialink", "-format", "ULMO", "-srcfolder", image, out)
    return out
