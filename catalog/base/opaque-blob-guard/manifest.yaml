id: opaque-blob-guard
name: Flag Opaque Blobs
version: 1.0.0
description: >
  Warns of archives, programs, dense data and links out of the repository in test, fixture and vendor folders, of a
  Gradle wrapper jar that changes without a new checksum, and of build scripts that unpack data and run it. A person
  accepts a file by adding its SHA-256 and path to .chock/blob-allowlist.txt. Misses: payloads that are encoded as text
  or follow a harmless prefix.
artifact: hook
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
hook:
  gates:
    - kind: builtin
      on: [commit, tool_use]
      action: warn
      message: Add no archives, programs or unreadable data to test and vendor folders.
      files: ["**/[Tt]est/*", "**/[Tt]ests/*", "**/[Ff]ixtures/*", "**/[Tt]estdata/*", "**/TestData/*", "**/test_data/*",
        "**/spec/*", "**/m4/*", "**/vendor/*", "**/third_party/*", "**/e2e/*", "**/__tests__/*", "**/__fixtures__/*",
        "**/gradle/wrapper/*"]
      params:
        check: opaque-blobs
        rules:
          - id: binary-format
            action: warn
            message: &accept Build the file from readable source, or ask a person to add its SHA-256 and path to .chock/blob-allowlist.txt.
          - {id: dense-data, action: warn, message: *accept}
          - {id: outside-link, action: warn, message: "Link to a file inside the repository, or copy the data in."}
          - {id: wrapper-jar, action: warn, message: Change the jar only with a Gradle upgrade that sets a new distributionSha256Sum.}
        # Leading bytes in hex. A dot is any digit, and "257:" starts at that offset.
        signatures:
          zip: 504b0304 504b0506 504b0708
          gzip: 1f8b
          xz: fd377a585a00
          bzip2: 425a683.
          7z: 377abcaf271c
          zstd: 28b52ffd
          rar: 526172211a07
          tar: "257:7573746172"
          lz4: 04224d18 02214c18
          compress: 1f9d
          lzip: 4c5a4950
          ar: 213c617263683e0a
          rpm: edabeedb
          cab: 4d534346
          ELF: 7f454c46
          Mach-O: feedface feedfacf cefaedfe cffaedfe
          Java class or Mach-O: cafebabe
          PE: 4d5a00 4d5a..00 4d5a....00
          WebAssembly: 0061736d
          OLE2: d0cf11e0a1b11ae1
          SQLite: 53514c69746520666f726d61742033
        # PNG, JPEG, GIF, TIFF, icons and BMP; fonts; WebP, WAV and AVI; MP4 and its kin; other sound and video; PDF.
        media: >-
          89504e47 ffd8ff 47494638 49492a00 4d4d002a 00000100 424d........00000000
          774f4646 774f4632 4f54544f 0001000000 74746366
          52494646 4:66747970
          4f676753 664c6143 494433 fffb fff3 fff2 fff1 1a45dfa3 000001ba
          25504446
        dense_over_bytes: 102400
        dense_bits_per_byte: 7.5
    - kind: builtin
      on: [commit, tool_use]
      action: warn
      message: Do not have a build script unpack data and run it.
      files: ["configure*", bootstrap, autogen.sh, ltmain.sh, libtool, config.status, Makefile, Makefile.in, "*.m4", "*.am", "*.mk"]
      params:
        check: opaque-build-steps
        rules:
          - {id: decode-and-run, action: warn, message: Keep build code in the repository as plain text.}
          - {id: scrambled-stream, action: warn, message: "Swapping bytes can disguise a payload. Keep the data in its plain form."}
          - {id: runs-test-data, action: warn, message: The build should not run anything that it reads from test data.}
        steps:
          decode-and-run:
            - '\b((xz|lzma|gzip|bzip2|zstd|lz4|lzip|brotli|base64|base32|openssl)\s([^|;&]*\s)?(-\w*[dD]\w*|--decompress|--decode)|un(xz|lzma|zstd|zip|compress)|gunzip|bunzip2|(xz|lz|bz|z|zstd|lz4)cat|uudecode|xxd\s[^|;&]*-r\w*)\b([^|;]|\|[^|;])*\|\s*(\S*/)?((ba|da|z|k)?sh|eval|\$+[({]?(CONFIG_)?SHELL)\b'
            - '\b((head|tail)\s[^|;&]*(-c|--bytes)|dd\s)([^|;]|\|[^|;])*\|\s*(\S*/)?((ba|da|z|k)?sh|eval|\$+[({]?(CONFIG_)?SHELL)\b'
            - '\beval\s+["'']?(\$+\(|`)[^;]*\b((xz|lzma|gzip|bzip2|zstd|base64)\s+(-\w*d|--de)|unxz|gunzip|(xz|bz|z)cat)'
          # One escape alone, as in turning newlines into spaces, is everyday use.
          scrambled-stream:
            - '\btr\s+(["''][^"'']*["'']\s+)?["''](\\[^"'']{4,}|[^"''\\][^"'']*\\[^"'']{2,})["''][^|;]*\|($|[^|])'
            - '\btr\s[^|;]*\\[^|;]*\|\s*(\S*/)?((ba|da|z|k)?sh|eval|xz|gzip|base64)\b'
          runs-test-data: '\beval\s[^;]*(\$\(|`)[^;]*\b([Tt]ests?|[Ff]ixtures?|[Tt]est_?[Dd]ata|spec|__tests__|__fixtures__)/'
