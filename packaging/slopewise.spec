# The self-contained app, for every platform: python packaging/run.py --build
import re
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
from notices import ROOT, notices

from slopewise import __version__

UNUSED_MODULES = [
    *("tkinter", "unittest.mock", "setuptools", "pytest", "hypothesis", "mypy", "uncertainties"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools", "pyqtgraph.opengl"),
    *("matplotlib.pyplot", "scipy", "PIL._avif", "PIL._webp", "PIL._imagingtk", "PIL._imagingcms"),
]
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Network|Pdf|VirtualKeyboard|EglFS|EglFs)|opengl32sw|/translations/"
    r"|plugins/(generic|egldevice|tls|networkinformation|imageformats|iconengines)"
    r"|q(vnc|eglfs|linuxfb|minimal|vkkhr|gtk3|tvirtualkeyboard)"
    r"|mpl-data/(sample_data|images|fonts/(afm|pdfcorefonts|ttf/(cm|STIX|DejaVuSerif|DejaVuSansMono)))"
    r"|pyqtgraph/(colors/maps|examples)"
)

program = Analysis(
    [str(ROOT / "src/slopewise/__main__.py")],
    pathex=[str(ROOT / "src")],
    datas=[(str(ROOT / folder), f"slopewise/{folder}") for folder in ("resources", "docs")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=UNUSED_MODULES,
    module_collection_mode={"docx": "pyz+py"},  # it finds its templates through its own folders
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


binaries, datas = used(program.binaries), used(program.datas)
if sys.platform == "linux":
    # Keep only the system's libraries that something left in the app still loads.
    from PyInstaller.depend.bindepend import get_imports

    system = {name: source for name, source, _ in binaries if source.startswith(("/lib", "/usr/lib"))}
    loaded = {Path(name).name for own, source, _ in binaries if own not in system for name, _ in get_imports(source)}
    binaries = [entry for entry in binaries if entry[0] not in system or entry[0] in loaded or "python" in entry[0]]

licences = Path(workpath, "LICENCES.txt")
licences.write_text(notices((m[0] for m in program.pure), (b[1] for b in binaries)), "utf-8")
datas.append(("LICENCES.txt", str(licences), "DATA"))

# On Windows a program has a console or has none, so the command line is a second one.
names = {"slopewise": sys.platform == "linux"} | ({"slopewise-cli": True} if sys.platform == "win32" else {})
archive, icon = PYZ(program.pure), None if sys.platform == "linux" else str(ROOT / "resources/icon.png")
programs = [
    EXE(archive, program.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in names.items()
]
folder = COLLECT(*programs, binaries, datas, name="slopewise")
shutil.copy(licences, folder.name)
if sys.platform == "linux":
    shutil.copytree(ROOT / "packaging/linux", folder.name, dirs_exist_ok=True)
    # These come with debugging symbols. strip=True would also reach OpenBLAS, which it breaks.
    heavy = ("libpython*", "python3*/**/*.so", "kiwisolver/*.so", "fontTools/**/*.so")
    paths = [path for pattern in heavy for path in Path(folder.name, "_internal").glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *paths], check=True)
if sys.platform == "darwin":
    projects = {"CFBundleTypeName": "Slopewise project", "CFBundleTypeExtensions": ["slopewise"]}
    BUNDLE(
        folder,
        name="Slopewise.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.slopewise.Slopewise",
        info_plist={
            "CFBundleDocumentTypes": [projects | {"CFBundleTypeRole": "Editor"}],
            "LSMinimumSystemVersion": "13.0",
        },
    )
