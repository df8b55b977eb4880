#!/usr/bin/env python3
"""Proves chock's hooks in real clients. Not part of `cargo test`; it needs Linux, npm and the right to unshare.

    tests/clients/run.py --chock target/release/chock --prefix SCRATCH [--bundle | --managed | --global] [--proof NAME]... [CLIENT...]

Each client's own package is installed under SCRATCH. Client and mock model then run in a network namespace that has
only loopback, with an emptied environment, a new HOME and made-up keys. proofs.py says what each proof asks for.
What the model heard and the client printed stays under SCRATCH/runs until the next run.
"""

import argparse
import fcntl
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from proofs import PROOFS  # noqa: E402
from recipes import PACKAGES  # noqa: E402
from stage import BUNDLE_CLIENTS, MANAGED_CLIENTS, Stage  # noqa: E402


def holds(client, name, args):
    proof, clients = PROOFS[name]
    # Only a repository that is set up has the log that a replay is compared with.
    if (clients and client not in clients) or (name == "replay" and (args.bundle or args.managed or args.everywhere)) or (name == "folder" and not args.everywhere):
        return True
    passed, seen = proof(lambda guarded: Stage(client, args, guarded))
    print(f"{'PASS' if passed else 'FAIL'} {name} in {PACKAGES[client]}: {seen}", flush=True)
    return passed


def raise_loopback():
    set_flags, up_and_running = 0x8914, 0x41
    fcntl.ioctl(socket.socket(), set_flags, struct.pack("16sH14x", b"lo", up_and_running))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clients", nargs="*")
    parser.add_argument("--chock", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--prefix", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--bundle", action="store_true", help="install a bundle rather than set the repository up")
    parser.add_argument("--managed", action="store_true", help="deploy managed hooks, in a private copy of /etc")
    parser.add_argument("--global", dest="everywhere", action="store_true", help="protect every folder rather than the repository")
    parser.add_argument("--proof", action="append", choices=PROOFS, help="only this proof")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    clients = args.clients or list(BUNDLE_CLIENTS if args.bundle else MANAGED_CLIENTS if args.managed else PACKAGES)
    if not args.isolated:
        missing = [PACKAGES[client] for client in clients if not (args.prefix / "node_modules" / PACKAGES[client].rsplit("@", 1)[0]).exists()]
        if missing:
            (args.prefix / "install-home").mkdir(parents=True, exist_ok=True)
            # Install scripts get a HOME of their own; npm keeps its settings.
            settings = subprocess.check_output(["npm", "config", "get", "userconfig"], text=True).strip()
            install = ["npm", "install", "--no-audit", "--no-fund", "--userconfig", settings, "--prefix", args.prefix, "node@22", *missing]
            subprocess.run(["env", f"HOME={args.prefix}/install-home", *install], check=True)
        return subprocess.run([shutil.which("unshare"), "--net", "--mount", sys.executable, *sys.argv, "--isolated"], env={"PATH": "/usr/bin:/bin"}).returncode
    raise_loopback()
    shutil.rmtree(args.prefix / "runs", ignore_errors=True)
    (args.prefix / "runs").mkdir()
    if args.managed:
        # Only what a client needs in order to start.
        (args.prefix / "runs/etc/ssl/certs").mkdir(parents=True)
        for name in ["passwd", "group", "hosts", "ld.so.cache", "ssl/certs/ca-certificates.crt"]:
            shutil.copy(f"/etc/{name}", args.prefix / "runs/etc" / name)
    return 0 if all([holds(client, name, args) for client in clients for name in args.proof or PROOFS]) else 1


if __name__ == "__main__":
    sys.exit(main())
