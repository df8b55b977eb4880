id: block-fetch-exec-in-files
name: Flag Fetch-Exec in Files
version: 1.0.0
description: >
  Warns when a new line of a build file, script or CI file runs what it has just downloaded, through a pipe or a
  substitution, or when a Dockerfile adds a URL with no checksum. Comments and lines that only print the command pass.
  Misses: a download that is saved and then run, programs named by a variable, and commands split over lines.
artifact: hook
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: warn
    files: ["[Dd]ockerfile*", "[Cc]ontainerfile*", "*.[Dd]ockerfile", "[Mm]akefile", "[Mm]akefile.*", GNUmakefile, "*.mk",
      "[Jj]ustfile", .justfile, "[Tt]askfile*.y*ml", Vagrantfile, Procfile, .envrc, package.json, "*.sh", "*.bash", "*.zsh", "*.ksh",
      "*.bat", "*.cmd", "*.ps1", "*.psm1", "**/.github/workflows/*", "**/.github/actions/*", action.yml, action.yaml,
      "*.gitlab-ci.y*ml", "**/.gitlab/*.y*ml", Jenkinsfile*, "**/.circleci/*", "*azure-pipelines*.y*ml", "**/.azure-pipelines/*",
      bitbucket-pipelines.y*ml, cloudbuild*.y*ml, cloudbuild*.json, .travis.y*ml, .drone.y*ml, "**/.buildkite/*", "!*.md"]
    message: |
      Do not run a download unseen.
      Save it to a file, compare its checksum with a pinned one, and then run it.
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+fetch-exec'
      unless:
        - '^\s*(?:@?#|//|::|@?(?i:rem)\s)'
        # One printing command, with no separator, pipe or substitution that the shell would act on.
        - |-
          ^[\s-]*(?:RUN\s+|run:\s+)?@?(?i:echo|printf|write-host)\s(?:[^;&|"'`$\\]|>&|\\.|\$+[\w{]|\$\(\w+\)|\$\s|'[^']*'|"(?:[^"`$\\]|\\.|\$+[\w{]|\$\(\w+\)|\$\s)*")*[;\s\\]*$
      rules:
        - id: piped-download
          # A fetcher, the rest of its pipeline, any wrappers, and then a shell or an interpreter that reads its input.
          pattern: |-
            (?i)\b(?:curl|wget2?|aria2c|lynx|iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b(?:[^;&|]|&[^;&|]|\|[^;|]|"[^"\s]*"|'[^'\s]*')*\|&?[\s(]*(?:\w+=\S*\s+|(?:[\w./]*/)?(?:sudo|doas|env|exec|command|nohup|nice|timeout|stdbuf|xargs)\s+(?:(?:-\S*(?:\s+[^\s;&|-]+)?|\d\S*)\s+)*)*["']?(?:[\w./]*/)?(?:(?:busybox\s+)?(?:(?:ba|z|da|k|a|c|tc|mk|fi|pw)?sh|powershell|iex|invoke-expression)(?:\.exe)?(?:$|[^\w./-])|(?:source|\.)\s+/dev/(?:stdin|fd/0)|(?:python|perl|ruby|node|nodejs|php|lua)[\d.]*(?:\s+-[a-z]{1,3})*(?:\\?["'`]|\s*(?:$|[;&|)#]|\d?>)|\s+(?:--?|/dev/stdin)(?:$|[\s"';)])))
        - id: substituted-download
          pattern:
            - |-
              (?:(?:^|[^\w.-])(?:eval|source|(?:ba|z|da|k|a|c|tc|mk|fi|pw)?sh|powershell|(?:python|perl|ruby|node|nodejs|php|lua)[\d.]*)|(?:^|[;&|("':@-]|\b(?:RUN|then|do))\s*\.)(?:\s+(?:-[\w-]*|pipefail|/dev/stdin))*[\s<]+\\?["']?(?:\$?\$\(|<?\(|`)\s*(?:sudo\s+)?(?:[\w./]*/)?(?i:\b(?:curl|wget2?|aria2c|lynx|iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b)
            - '(?i)(?:\biex\b|\binvoke-expression\b|\[scriptblock\]::create)[^;|]*\b(?:curl|wget2?|aria2c|lynx|iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b'
        - id: add-without-checksum
          pattern: '(?i)^\s*(?:onbuild\s+)?add\s+(?:--\S+\s+)*[\["\s]*https?://'
          unless: '^[^#]*\s--checksum[=\s]'
          message: Give ADD a --checksum=sha256:<digest>, so that a changed download fails the build.
