id: package-lifecycle-scripts
name: Package Lifecycle Scripts
version: 1.0.0
description: >
  Asks before new or edited code that runs by itself on install, build or test start-up in npm, Python, Cargo, Go, Gradle,
  Ruby, Composer, MSBuild and Maven projects, and refuses it when it downloads, decodes or evaluates. Also refuses npm
  dependencies on a URL or a git branch. It has no waiver. Misses: hooks put together at run time, scripts reached
  through other scripts, and other build backends.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [{control: ASI04, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Add no code that runs by itself on install or build; make it a step that people run on purpose.
    params:
      check: package-lifecycle-scripts
      rules:
        - {id: npm-lifecycle, action: block, message: "This runs for everyone who installs. Make it a named script that people run on purpose."}
        - {id: npm-git-url-dep, action: block, message: "Depend on a published release, or on a full commit after the #."}
        - {id: npm-path-dep, action: block, message: "This path leaves the repository. Use a workspace or a published release."}
        - {id: npm-bin, action: block, message: "Give the command a name of its own, and a file inside the package."}
        - {id: gyp-no-native, action: block, message: "Drop gypfile: it starts a native build, and the package has no native code."}
        - {id: setup-cmdclass, action: block, message: &build "This runs in every build. Keep it out of the build, or keep it offline and free of evaluated code."}
        - {id: py-build-hook, action: block, message: *build}
        - {id: py-backend-path, action: block, message: Use a published build backend.}
        - {id: py-build-requires, action: block, message: "Give the build requirement an upper bound, as in setuptools>=70,<81, or a full commit."}
        - {id: setup-import-time, action: block, message: This runs on every install. Declare the metadata in pyproject.toml instead.}
        - {id: conftest-import-time, action: block, message: This runs whenever pytest starts. Move it into a fixture.}
        - {id: pth-import, action: block, message: &startup "This runs at every start of Python. Import the code where it is needed instead."}
        - {id: python-startup-file, action: block, message: *startup}
        - {id: cargo-build-rs, action: block, message: &cargo "This runs in every build. Keep it offline and free of shells, or commit what it generates."}
        - {id: cargo-build-script, action: block, message: *cargo}
        - {id: cargo-proc-macro, action: block, message: *cargo}
        - {id: cargo-build-dependency, action: block, message: *cargo}
        - {id: go-generate, action: block, message: "Generate with a tool that go.mod pins, and download nothing."}
        - {id: gradle-remote-apply, action: block, message: "Commit the script, or use a plugin with a version."}
        - {id: gradle-exec, action: block, message: &step "Use the build tool's own tasks, or run the command as a separate step."}
        - {id: gem-extensions, action: block, message: *build}
        - {id: extconf-network, action: block, message: Ship what the extension needs inside the gem.}
        - {id: extconf-process, action: block, message: *build}
        - {id: podfile-process, action: block, message: *step}
        - {id: pod-prepare-command, action: block, message: *step}
        - {id: composer-script-fetch, action: block, message: "Call a committed script or a PHP class that downloads and evaluates nothing."}
        - {id: msbuild-exec, action: block, message: *step}
        - {id: msbuild-download, action: block, message: Get the file from a package with a version.}
        - {id: maven-exec-plugin, action: block, message: *step}
        - {id: lifecycle-unreadable, action: block, message: "Fix the file's syntax, or make it smaller, so that its hooks can be checked."}
      signal_phrases: >-
        http://, https://, ftp://, /dev/tcp/, curl, wget, wget2, aria2c, nc, ncat, netcat, tftp, certutil, bitsadmin, iwr, irm,
        invoke-webrequest, invoke-restmethod, downloadstring, downloadfile, urlopen, urlretrieve, npx -y, npx --yes, dlx, bunx,
        pnpx, base64 -d, base64 --decode, 'base64', "base64", 'hex', "hex", b64decode, base64_decode, decode64, frombase64string,
        atob, fromhex, unhexlify, xxd -r, eval, iex, invoke-expression, powershell, pwsh, child_process, node -e, sh -c, bash -c
      signal_commands:
        rules:
          - id: inline code
            any:
              - {program: [node, nodejs, bun, tsx, ts-node], flags: [-e, -p, --eval, --print]}
              - {program: ["python*", "pypy*", py, sh, bash, zsh, dash, ksh], flags: -c}
              - {program: ["perl*", "ruby*", "lua*", osascript], flags: [-e, -E]}
              - {program: "php*", flags: -r}
          - id: decoding
            any: [{program: [base64, base32, basenc, openssl], flags: [-d, -D, --decode]}, {program: xxd, flags: -r}]
          - id: a package fetched on the spot
            any: [{program: npx, flags: [-y, --yes]}, {program: npm, subcommand: [exec, x], flags: [-y, --yes]}]
      npm:
        hooks: >-
          preinstall install postinstall preuninstall uninstall postuninstall preprepare prepare postprepare prepack postpack
          prepublish prepublishOnly publish postpublish predependencies dependencies postdependencies pnpm:devPreinstall
        harmless_prepare: [husky, husky install]
        runners: node nodejs bun deno tsx ts-node zx python python3 ruby perl php source .
        extensions: js cjs mjs ts cts mts sh bash py rb pl php ps1 bat cmd
        system_commands: >-
          sh bash zsh env sudo su ls cat cp mv rm grep sed awk find tar make cc gcc git gh ssh scp curl wget node npm npx yarn
          pnpm bun corepack python python3 pip pip3 ruby perl go cargo java docker kubectl aws
      python:
        refused_calls: >-
          requests httpx aiohttp urllib3 urllib2 urllib.request urllib.urlopen urllib.urlretrieve http.client httplib pycurl
          socket.socket socket.create_connection socket.gethostbyname socket.getaddrinfo ftplib smtplib telnetlib paramiko
          xmlrpc.client websocket urlopen urlretrieve base64.b64decode base64.urlsafe_b64decode base64.standard_b64decode
          base64.b32decode base64.b16decode base64.b85decode base64.a85decode base64.decodebytes binascii.unhexlify
          binascii.a2b_base64 binascii.a2b_hex bytes.fromhex bytearray.fromhex codecs.decode zlib.decompress marshal.loads
          pickle.loads exec eval builtins.exec builtins.eval __builtins__.exec __builtins__.eval
        asked_calls: >-
          subprocess os.system os.popen os.startfile os.fork os.posix_spawn os.execl os.execlp os.execv os.execve os.execvp
          os.spawnl os.spawnlp os.spawnv os.spawnvp pty.spawn __import__ importlib.import_module importlib.__import__ runpy
        pytest_hooks: >-
          pytest_addoption pytest_addhooks pytest_configure pytest_sessionstart pytest_cmdline_main pytest_load_initial_conftests
          pytest_plugin_registered pytest_collection pytest_report_header
      composer_events: >-
        pre-install-cmd post-install-cmd pre-update-cmd post-update-cmd pre-autoload-dump post-autoload-dump
        post-root-package-install post-create-project-cmd pre-operations-exec pre-package-install post-package-install
        pre-package-update post-package-update pre-package-uninstall post-package-uninstall
      network_crates: reqwest ureq curl hyper isahc attohttpc minreq surf http-req ehttp
      maven_plugins: exec-maven-plugin maven-antrun-plugin groovy-maven-plugin gmaven-plugin gmavenplus-plugin
      data_hooks: fancy-pypi-readme docstring-description requirements_txt nodejs vcs
      code:
        - {id: python-startup-file, files: [sitecustomize.py, usercustomize.py], comment: "#", refuse: always}
        - {id: py-build-hook, files: [hatch_build.py, pdm_build.py], comment: "#", signals: "import requests, import httpx, import socket, exec("}
        - id: cargo-build-rs
          files: build.rs
          comment: //
          having: fn main
          signals: >-
            reqwest, ureq, hyper::, isahc, attohttpc, minreq, surf::, std::net, tcpstream, udpsocket, new("sh"), new("bash"),
            new("zsh"), new("/bin/sh"), new("/bin/bash"), new("cmd"), new("cmd.exe")
        - {id: gradle-remote-apply, files: &gradle ["*.gradle", "*.gradle.kts"], comment: //, lines: "apply from, apply(from", refuse: or-pass}
        - id: gradle-exec
          files: *gradle
          comment: //
          lines: "exec {, exec{, exec(, type: exec, <exec>, exec::class, commandline, processbuilder, .execute("
          refuse: always
        - {id: gem-extensions, files: "*.gemspec", comment: "#", lines: .extensions}
        - id: extconf-network
          files: &extconf [extconf.rb, "mkrf_conf*.rb"]
          comment: "#"
          lines: "net::http, net/http, net::ftp, open-uri, uri.open, openuri, tcpsocket, udpsocket, faraday, httparty"
          refuse: always
        - {id: extconf-process, files: *extconf, comment: "#", lines: &ruby-process "system, exec, spawn, popen, open3, %x, `, eval"}
        - {id: podfile-process, files: Podfile, comment: "#", lines: *ruby-process}
        - {id: pod-prepare-command, files: ["*.podspec", "*.podspec.json"], comment: "#", lines: prepare_command}
