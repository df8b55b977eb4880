    - id: refused
      category: trigger
      execute: {files: {app.py: "breakpoint()\n"}, expect: block}
    - id: ordinary-code
      category: negative_trigger
      execute: {files: {app.py: "print(1)\n"}, expect: allow}
    - id: already-there
      category: behavior
      execute: {head_files: {app.py: "breakpoint()\n"}, files: {app.py: "breakpoint()\nprint(1)\n"}, expect: allow}
