#!/usr/bin/env python3
"""Packs chock as archives with checksums, wheels and npm packages. It publishes nothing.

With no --binary it builds this machine's binary first. The same binaries always give the same bytes.
"""

import argparse
import base64
import gzip
import hashlib
import io
import json
import os
import re
import subprocess
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
# The `[package]` table comes first. `tomllib` would need Python 3.11, which not every build machine has.
CRATE = dict(re.findall(r'(?m)^(\w+) = "(.*)"', (ROOT / "Cargo.toml").read_text().split("[dependencies]")[0]))
VERSION = CRATE["version"]
LICENSE = (ROOT / "LICENSE").read_bytes()

# Content and whether it is executable, by name.
Files = dict[str, tuple[bytes, bool]]


class Platform(NamedTuple):
    target: str
    wheel_tag: str
    npm_os: str
    npm_cpu: str


PLATFORMS = {
    "linux-x86_64": Platform("x86_64-unknown-linux-gnu", "manylinux_2_17_x86_64.musllinux_1_1_x86_64", "linux", "x64"),
    "linux-aarch64": Platform("aarch64-unknown-linux-gnu", "manylinux_2_17_aarch64.musllinux_1_1_aarch64", "linux", "arm64"),
    "macos-x86_64": Platform("x86_64-apple-darwin", "macosx_10_12_x86_64", "darwin", "x64"),
    "macos-aarch64": Platform("aarch64-apple-darwin", "macosx_11_0_arm64", "darwin", "arm64"),
    "windows-x86_64": Platform("x86_64-pc-windows-msvc", "win_amd64", "win32", "x64"),
}

# For typing `npx chock`. Hooks start the native file directly.
NPM_COMMAND = """#!/usr/bin/env node
const { spawnSync } = require("node:child_process");
const native = `${require("./package.json").name}-${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${native}/chock-native/chock${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`chock: the package ${native} is not installed. Install again with optional dependencies.`);
  process.exit(2);
}
process.exit(spawnSync(binary, process.argv.slice(2), { stdio: "inherit" }).status ?? 2);
"""


def binary_name(platform: str) -> str:
    return "chock.exe" if platform.startswith("windows") else "chock"


def this_platform() -> str:
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True, cwd=ROOT).strip()
    return next(name for name, platform in PLATFORMS.items() if platform.target == host)


def build(platform: str) -> Path:
    """On Linux and Windows the C library is linked in, so the binary depends on no version of it."""
    target = PLATFORMS[platform].target
    flags = {"linux": "-C target-feature=+crt-static -C relocation-model=static", "windows": "-C target-feature=+crt-static"}
    environment = {**os.environ, "RUSTFLAGS": flags.get(platform.split("-")[0], "")}
    command = ["cargo", "build", "--locked", "--profile", "dist", "--target", target, "--target-dir", str(ROOT / "target")]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return ROOT / "target" / target / "dist" / binary_name(platform)


def tarball(files: Files) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, (content, is_executable) in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), 0o755 if is_executable else 0o644, 10**9
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), compresslevel=6, mtime=0)


def zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, (content, is_executable) in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (0o100755 if is_executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def archive(platform: str, binary: bytes) -> tuple[str, bytes]:
    files = {binary_name(platform): (binary, True), "LICENSE": (LICENSE, False)}
    stem = f"chock-{VERSION}-{platform}"
    return (f"{stem}.zip", zipped(files)) if platform.startswith("windows") else (f"{stem}.tar.gz", tarball(files))


def wheel(name: str, platform: str, binary: bytes) -> tuple[str, bytes]:
    """The binary is the wheel's script, so pip puts the native file itself in the environment's `bin`."""
    project = re.sub(r"[^a-z0-9]+", "_", name).strip("_")
    stem, tag = f"{project}-{VERSION}", PLATFORMS[platform].wheel_tag
    metadata = f"Metadata-Version: 2.1\nName: {project}\nVersion: {VERSION}\nSummary: {CRATE['description']}\nLicense: {CRATE['license']}\n"
    tags = "".join(f"Tag: py3-none-{one}\n" for one in tag.split("."))
    files = {
        f"{stem}.data/scripts/{binary_name(platform)}": (binary, True),
        f"{stem}.dist-info/METADATA": (metadata.encode(), False),
        f"{stem}.dist-info/WHEEL": (f"Wheel-Version: 1.0\nGenerator: chock\nRoot-Is-Purelib: false\n{tags}".encode(), False),
        f"{stem}.dist-info/LICENSE": (LICENSE, False),
    }
    record = ""
    for path, (content, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{path},sha256={digest},{len(content)}\n"
    files[f"{stem}.dist-info/RECORD"] = (f"{record}{stem}.dist-info/RECORD,,\n".encode(), False)
    return f"{stem}-py3-none-{tag}.whl", zipped(files)


def npm(name: str, fields: dict, files: Files) -> tuple[str, bytes]:
    manifest = {"name": name, "version": VERSION, "description": CRATE["description"], "license": CRATE["license"], **fields}
    files = {"package.json": (json.dumps(manifest, indent=2).encode(), False), "LICENSE": (LICENSE, False), **files}
    return f"{name.lstrip('@').replace('/', '-')}-{VERSION}.tgz", tarball({f"package/{path}": file for path, file in files.items()})


def packages(name: str, binaries: dict[str, bytes]) -> dict[str, bytes]:
    made, natives = [], {}
    for platform, binary in sorted(binaries.items()):
        _, _, system, cpu = PLATFORMS[platform]
        native = f"{name}-{system}-{cpu}"
        natives[native] = VERSION
        fields = {"os": [system], "cpu": [cpu], "preferUnplugged": True}
        in_npm = npm(native, fields, {f"chock-native/{binary_name(platform)}": (binary, True)})
        made += [archive(platform, binary), wheel(name, platform, binary), in_npm]
    made.append(npm(name, {"bin": {"chock": "chock.js"}, "optionalDependencies": natives}, {"chock.js": (NPM_COMMAND.encode(), True)}))
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {file}\n" for file, content in sorted(made))
    return {**dict(made), "SHA256SUMS": sums.encode()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", default="chock-guard", help="of the wheel and the npm packages, such as @team/chock")
    parser.add_argument("--out", type=Path, default=ROOT / "target/packages", help="the release's folder")
    parser.add_argument("--binary", action="append", default=[], metavar="PLATFORM=FILE", help=f"pack this file; one of {', '.join(PLATFORMS)}")
    parser.add_argument("--build", choices=PLATFORMS, metavar="PLATFORM", help="build for this platform rather than this machine's")
    args = parser.parse_args()
    files = dict(given.partition("=")[::2] for given in args.binary)
    if not re.fullmatch(r"(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*", args.name):
        parser.error("a name is lower-case letters, digits and dashes, with an optional @scope/")
    if unknown := [platform for platform in files if platform not in PLATFORMS or not Path(files[platform]).is_file()]:
        parser.error(f"--binary takes a platform and a file that exists, and {unknown[0]} is not that")
    if args.build or not files:
        platform = args.build or this_platform()
        files[platform] = build(platform)
    args.out.mkdir(parents=True, exist_ok=True)
    for name, content in packages(args.name, {platform: Path(file).read_bytes() for platform, file in files.items()}).items():
        (args.out / name).write_bytes(content)
        print(args.out / name)


if __name__ == "__main__":
    main()
