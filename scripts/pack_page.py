"""`pack_page.py BUILD FILE`: writes the workbench and its compiled program as one HTML file."""

import base64
import gzip
import hashlib
import html
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
ASSETS, IN_PAGE, RENDER = SOURCE / "app/web/assets", SOURCE / "app/web/in-page", SOURCE / "render"
LARGEST = 8_000_000


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def esbuild(*arguments: str | Path, text: str = "") -> str:
    command = ["esbuild", "--minify", "--log-level=warning", *arguments]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def scripts() -> str:
    """Those that the server hands out, with the other backend."""
    with tempfile.TemporaryDirectory() as folder:
        for script in [*ASSETS.glob("*.js"), *RENDER.glob("*.js"), IN_PAGE / "backend.js"]:
            shutil.copy(script, folder)
        return esbuild(Path(folder, "workbench.js"), "--bundle", "--format=esm")


def digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def page(build: Path) -> str:
    compiled = build / "wasm32-unknown-emscripten/release"
    program = base64.b64encode(gzip.compress((compiled / "puzzlemip_page.wasm").read_bytes(), mtime=0)).decode()
    worker = esbuild(text=read(compiled / "puzzlemip-page.js") + read(IN_PAGE / "worker.js"))
    style, script = read(RENDER / "style.css") + read(ASSETS / "workbench.css"), scripts()
    # No other script can run, and nothing can be fetched.
    policy = (
        f"default-src 'none'; script-src {digest(script)} 'wasm-unsafe-eval'; worker-src blob:; "
        f"style-src {digest(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    licences = html.escape(read(SOURCE.parent / "LICENSE") + "\n" + read(build / "notices.txt"))
    head = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{style}</style>\n'
    tail = (
        f'<footer class="page"><details><summary>Licences</summary><pre>{licences}</pre></details></footer>\n'
        f'<script type="text/plain" id="worker">{worker}</script>\n'
        f'<script type="text/plain" id="program">{program}</script>\n'
        f'<script type="module">{script}</script>\n'
    )
    markup = re.sub(r' *<(link rel="stylesheet"|script) .*\n', "", read(ASSETS / "index.html"))
    return markup.replace("</head>", head + "</head>").replace("</body>", tail + "</body>")


def main() -> None:
    build, file = map(Path, sys.argv[1:])
    content = page(build).encode()
    if len(content) > LARGEST:
        sys.exit(f"the page has {len(content):,} bytes, which is too many to mail")
    file.write_bytes(content)
    print(f"{file}: {len(content) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
