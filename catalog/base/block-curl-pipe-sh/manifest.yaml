id: block-curl-pipe-sh
name: Block Curl Piped to Shell
version: 1.1.0
description: >
  Refuses an agent's command that runs a download as code: through a pipe, a substitution, a variable, or a file that the
  same line saves and runs with no checksum or signature check between. Asks when the code comes from a raw socket, a
  one-liner or a decoder such as base64. Piping a download to a data tool passes. Misses: a download that is renamed or
  run by a later command, and package runners such as npx.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never run a download unread. Save it, then read it or verify its checksum, before running it.
hook:
  gate:
    kind: builtin
    on: [command]
    action: block
    message: Save the download and check it before running it.
    params_version: 2
    params:
      check: block-curl-pipe-sh
      fetchers: curl wget wget2 fetch aria2c lynx http https xh xhs curlie iwr irm invoke-webrequest invoke-restmethod start-bitstransfer
      raw_sockets: nc ncat netcat socat telnet
      checksum_tools: sha1sum sha224sum sha256sum sha384sum sha512sum shasum md5sum b2sum b3sum cksum
      signature_tools: gpgv minisign signify cosign slsa-verifier get-filehash
      data_tools: >-
        grep egrep fgrep zgrep rg ag ack sed jq yq gron xmllint pup htmlq cat bat less more head tail tee sponge cut tr sort uniq wc
        diff cmp echo printf test [ tar bsdtar unzip gzip gunzip xz zstd cp mv rm ls mkdir touch chmod install which type man file
        git gh docker podman kubectl helm fzf glow pygmentize highlight shellcheck shfmt vim nvim code select-string findstr
        read mail apt apt-get brew
      code_fetches:
        - '\b(?:urlopen|urlretrieve|http\.client|httpx\.|requests\.(?:get|post)|socket\.(?:socket|create_connection))'
        - '\bfetch ?\(|\bhttps?\.(?:get|request)\(|\baxios\b|require\(["''](?:node:)?(?:http|https|net)["'']'
        - 'Net::HTTP|LWP|HTTP::Tiny|open-uri|URI\.open|IO::Socket|TCPSocket|curl_exec|fsockopen'
        - '\b(?:file_get_contents|readfile|fopen) ?\( ?["''](?:http|https|ftp)://'
      code_evaluates: '(?<![\w.''"])(?:eval|exec|instance_eval|Function|system|load(?=\(io\.read)|loadstring|dofile)\b(?![''"]|\s*[=:,\]])|\b(?:os\.system|os\.popen|subprocess\.\w+|execSync|vm\.run\w+|runpy\.\w+|pickle\.loads?)\s*\('
      code_reads_stdin: '(?i:stdin)|<>|\bARGF\b|\$<|\bgets\b|\binput\(|\bfileinput\b|(?:open|readFileSync|read)\(0\b|\bio\.read\b|/dev/fd/0|\$_\b|^\s*(?:eval|system)\s*;?\s*$'
      code_runs_decoded: '\b(?:eval|exec|execSync|system|Function) ?\(?[^;\n]{0,60}(?:b64decode|b32decode|b85decode|fromhex|unhexlify|atob|base64_decode|decode_base64|decode64|Buffer\.from)'
      rules:
        - id: download-run
          message: >
            Save it first, as in `curl -fsSLo install.sh https://example.com/install.sh`. Then read it, or verify it with
            `sha256sum -c install.sh.sha256`, and only then run it.
        - id: unreadable-download
          message: Close the quotes and flatten the nesting, so that the download is a plain command of its own.
        - id: socket-run
          action: ask
          message: Whoever answers chooses what runs. Save the text to a file and read it first.
        - id: decoded-run
          action: ask
          message: Nobody can read what this runs. Write the command out plainly, or decode it to a file and read that first.
