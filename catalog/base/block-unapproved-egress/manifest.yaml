id: block-unapproved-egress
name: Block Unapproved Egress
version: 1.1.0
description: >
  Refuses an agent's command that sends data to a host outside .chock/egress-allowlist.txt, or outside a short built-in
  list when there is no such file. Covers HTTP uploads, sockets, file copies, git URLs, buckets and data spliced into a
  URL, and asks about proxies, gh uploads and inline network code. Plain downloads and plainly spelt loopback pass.
  Misses: script files, tools such as rclone, curlrc files already on disk, and data sent to someone else's account on a listed host.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Send data only to approved hosts. To reach another, ask a person to run `chock allow --host NAME`.
hook:
  gate:
    kind: builtin
    on: [command]
    action: block
    message: Send data only to approved hosts. A person can list one with `chock allow --host NAME`.
    params_version: 2
    params:
      check: block-unapproved-egress
      # The allowlist file replaces this list whole, though loopback always passes.
      # github.com and bucket hosts are absent because anyone can own a path there.
      builtin_hosts: [localhost, 127.0.0.1, api.github.com, githubusercontent.com, "*.githubusercontent.com", pkg.go.dev,
        dl.google.com, hub.docker.com, ghcr.io, "*.ghcr.io", docker.io, "*.docker.io", quay.io, "*.quay.io"]
      network_code:
        python pypy py:
          - '\b(?:import|from)[ \t]+(?:[\w.]+(?: as \w+)?[ \t]*,[ \t]*){0,16}(?:requests|urllib(?!\.parse| import parse[ \t]*(?:[;\n]|$))[23]?|httpx|aiohttp|smtplib|ftplib|xmlrpc|paramiko|boto3|socket)\b'
          - '\brequests\.(?:get|post|put|patch|delete|head|request|[Ss]ession)\(|\burllib\.request\b|\bhttp\.client\b|\bfrom http import (?:\w+, ?){0,4}client\b'
          - '\b(?:httpx|aiohttp|smtplib|ftplib|paramiko|boto3)\.\w+\(|\bsocket\.(?:socket|create_connection)\b'
          - '(?:__import__|import_module)\(["''](?:requests|urllib|http|aiohttp|smtplib|ftplib|xmlrpc|paramiko|boto3|socket)'
        node nodejs bun deno tsx ts-node:
          - '(?<![\w.])(?:global\.|globalThis\.|window\.)?fetch ?\(|\baxios\b|\bXMLHttpRequest\b|\bnew WebSocket\b|\bDeno\.connect'
          - '(?:require ?\(|import ?\(|from ) ?["''`](?:node:)?(?:http|https|http2|net|tls|dgram|undici|node-fetch)["''`]'
          - '\bhttps?\.(?:get|request)\('
        perl ruby:
          - 'Net::(?:HTTP|FTP|SMTP)|(?:require ["'']|-r ?)net/http|LWP\b|HTTP::Tiny|open-uri|IO::Socket|\buse Socket\b|-MSocket\b|\b(?:TCP|UDP)Socket\b|\bSocket\.tcp\b|\bsocket ?\('
        php:
          - '\b(?:curl_init|fsockopen|stream_socket_client)\b'
          - '\b(?:file_get_contents|file_put_contents|fopen|readfile|file|copy) ?\( ?["''](?:http|https|ftp)://'
      rules:
        - id: upload
          message: >
            Only listed hosts may be sent data; a plain download such as `curl -fsSL https://example.com/page` is fine.
            Write the host out in full, so that a person can list it with `chock allow --host NAME`.
        - id: data-in-url
          message: A variable or a command's output in a URL is data sent to that host. Write the URL out in full, or ask a person to list the host with `chock allow --host NAME`.
        - id: transfer
          message: Copy files and open connections only to listed hosts. If this one is trusted, ask a person to run `chock allow --host NAME`.
        - id: git-remote
          message: Push to a remote that the repository already has, by name, as in `git push origin HEAD`. A person can add another.
        - id: computed-host
          message: Whatever is spliced into a host name leaves in the DNS query. Write the host out in full, and use no backticks in the command.
        - id: curl-config
          message: A config file hides where the request goes. Give the URL and the options on the command line.
        - id: bucket-upload
          message: Anyone can own a bucket, so no list can vouch for one. Ask a person to run the upload.
        - id: rewrites-settings
          message: This file decides where data may go, so only a person changes it. Tell them what you need.
        - id: unusable-allowlist
          message: Nothing may be sent until the allowlist is mended. Ask a person to make the fix named here; downloads still work.
        - id: listening-shell
          message: Anyone who reaches the port could run commands here. To test a port, listen with plain `nc -l 9000`.
        - id: data-in-header
          action: ask
          message: A header or login is built from a variable, a file or a command's output, and its host is not listed. Check that the host should get it.
        - id: variable-host
          action: ask
          message: The line does not show which host this is. Write the host out in full.
        - id: detour
          action: ask
          message: This can deliver the request to another machine than the one it names. Connect directly if you can.
        - id: session
          action: ask
          message: This opens a session with a host that is not listed. A person can list it with `chock allow --host NAME`.
        - id: gh-upload
          action: ask
          message: Check what this publishes, and where. Text typed out on the line passes, as in `gh pr comment 12 --body "Fixed"`.
        - id: network-code
          action: ask
          message: Inline code can send anything anywhere. To download, prefer `curl -fsSL https://example.com/page`.
