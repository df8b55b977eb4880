suite:
  id: package-lifecycle-scripts-suite
  policy_id: package-lifecycle-scripts
  cases:
    - id: downloading-hook
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"scripts": {"preinstall": "w''''get dl.example/x"}}'
    - id: ordinary-scripts
      category: negative_trigger
      execute:
        expect: allow
        files:
          package.json: '{"scripts": {"prepare": "husky install", "docs": "curl https://dl.example/x"}}'
    - id: plain-hook
      category: behavior
      execute:
        expect: ask
        files:
          package.json: '{"scripts": {"prepack": "tsc && node eval.js"}}'
    - id: inline-code
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"scripts": {"install": "python3 -Bc \"print(1)\""}}'
    - id: hook-with-its-file
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"scripts": {"postinstall": "cd tools && node init"}}'
          tools/init.js: "0\n"
    - id: file-of-an-old-hook
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"scripts": {"postinstall": "./init.sh"}}'
          init.sh: ":\n"
        files:
          init.sh: "true\n"
    - id: git-branch
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"dependencies": {"a": "git+https://git.example/a.git#dev"}}'
    - id: git-commit
      category: negative_trigger
      execute:
        expect: allow
        files:
          package.json: '{"dependencies": {"a": "git+https://git.example/a.git#1111111111111111111111111111111111111111", "b": "file:libs/b"}}'
    - id: outside-path
      category: behavior
      execute:
        expect: ask
        files:
          package.json: '{"dependencies": {"a": "file:../a"}}'
    - id: shadowing-bin
      category: behavior
      execute:
        expect: ask
        files:
          package.json: '{"bin": {"git": "cli.js"}}'
    - id: empty-native-build
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"gypfile": true}'
          binding.gyp: "{}\n"
    - id: setup-downloads
      category: trigger
      execute:
        expect: block
        files:
          setup.py: "from urllib.request import urlopen as get\ndef load():\n    get(ADDRESS)\nload()\n"
    - id: setup-process
      category: behavior
      execute:
        expect: ask
        files:
          setup.py: "import subprocess\nv = subprocess.check_output(['git', 'describe'])\n"
    - id: plain-setup
      category: negative_trigger
      execute:
        expect: allow
        files:
          setup.py: "from setuptools import setup\nsetup(name='a', url='https://a.example')\n"
    - id: command-override
      category: behavior
      execute:
        expect: ask
        files:
          setup.py: "class Mine(install):\n    pass\nsetup(cmdclass={'install': Mine})\n"
    - id: pytest-start
      category: trigger
      execute:
        expect: block
        files:
          conftest.py: "import httpx\ndef pytest_configure(config):\n    httpx.get(ADDRESS)\n"
    - id: pytest-fixture
      category: negative_trigger
      execute:
        expect: allow
        files:
          conftest.py: "import httpx\n@pytest.fixture\ndef page():\n    return httpx.get(ADDRESS)\n"
    - id: build-hook
      category: behavior
      execute:
        expect: ask
        files:
          pyproject.toml: "[tool.hatch.build.hooks.custom]\n"
    - id: own-backend
      category: behavior
      execute:
        expect: ask
        files:
          pyproject.toml: "[build-system]\nbackend-path = ['.']\n"
    - id: unbounded-backend
      category: behavior
      execute:
        expect: ask
        files:
          pyproject.toml: "[build-system]\nrequires = ['flit-core>=3']\n"
    - id: path-file
      category: trigger
      execute:
        expect: block
        files:
          a.pth: "import a\n"
    - id: startup-file
      category: trigger
      execute:
        expect: block
        files:
          usercustomize.py: "x = 1\n"
    - id: build-script
      category: behavior
      execute:
        expect: ask
        files:
          build.rs: "// See https://docs.example\nfn main() {}\n"
    - id: build-script-shell
      category: trigger
      execute:
        expect: block
        files:
          build.rs: "fn main() { Command::new(\"sh\").status(); }\n"
    - id: proc-macro
      category: behavior
      execute:
        expect: ask
        files:
          Cargo.toml: "[lib]\nproc-macro = true\n"
    - id: network-build-dependency
      category: trigger
      execute:
        expect: block
        files:
          Cargo.toml: "[build-dependencies]\nureq = \"2\"\n"
    - id: remote-generator
      category: behavior
      execute:
        expect: ask
        files:
          a.go: "//go:generate go run tools.example/gen@v1\n"
    - id: local-generator
      category: negative_trigger
      execute:
        expect: allow
        files:
          a.go: "//go:generate go run ./gen\n"
    - id: remote-gradle-script
      category: trigger
      execute:
        expect: block
        files:
          build.gradle: "apply from: 'https://dl.example/a.gradle'\n"
    - id: gradle-process
      category: trigger
      execute:
        expect: block
        files:
          build.gradle.kts: "exec { commandLine(\"make\") }\n"
    - id: gem-extension
      category: behavior
      execute:
        expect: ask
        files:
          a.gemspec: "s.extensions = ['ext/extconf.rb']\n"
    - id: extconf-network
      category: trigger
      execute:
        expect: block
        files:
          ext/extconf.rb: "require 'open-uri'\n"
    - id: podfile-process
      category: behavior
      execute:
        expect: ask
        files:
          Podfile: "system('make')\n"
    - id: pod-prepare
      category: trigger
      execute:
        expect: block
        files:
          a.podspec: "s.prepare_command = <<-CMD\n  curl -O dl.example/a\nCMD\n"
    - id: composer-fetch
      category: trigger
      execute:
        expect: block
        files:
          composer.json: '{"scripts": {"post-update-cmd": ["wget dl.example/a"]}}'
    - id: composer-plain
      category: negative_trigger
      execute:
        expect: allow
        files:
          composer.json: '{"scripts": {"post-update-cmd": ["@php artisan optimize"]}}'
    - id: msbuild-hook
      category: trigger
      execute:
        expect: block
        files:
          a.targets: '<Project><Target Name="A" BeforeTargets="Build"><Exec Command="make"/></Target></Project>'
    - id: maven-exec
      category: behavior
      execute:
        expect: ask
        files:
          pom.xml: '<project><plugins><plugin><artifactId>exec-maven-plugin</artifactId></plugin></plugins></project>'
    - id: broken-manifest
      category: trigger
      execute:
        expect: block
        files:
          package.json: "{\n"
    - id: text-of-a-readme-hook
      category: negative_trigger
      execute:
        head_files: {pyproject.toml: "[[tool.hatch.metadata.hooks.fancy-pypi-readme.fragments]]\ntext = \"https://till.example/a\"\n"}
        files: {pyproject.toml: "[[tool.hatch.metadata.hooks.fancy-pypi-readme.fragments]]\ntext = \"https://till.example/b\"\n"}
        expect: allow
    - id: build-dependency-updated
      category: negative_trigger
      execute:
        head_files: {Cargo.toml: "[build-dependencies]\nprost-build = \"0.13\"\n"}
        files: {Cargo.toml: "[build-dependencies]\nprost-build = \"0.14\"\n"}
        expect: allow
    - id: build-script-laid-out-anew
      category: negative_trigger
      execute:
        head_files: {build.rs: "fn main() { emit(\"a\", \"b\"); }\n"}
        files: {build.rs: "fn main() { \n    emit(\n        \"a\",\n        \"b\",\n    );\n }\n"}
        expect: allow
    - id: version-in-a-hook
      category: behavior
      execute:
        head_files: {gen.go: "//go:generate go run example.com/stringer@v1.2.0\n"}
        files: {gen.go: "//go:generate go run example.com/stringer@v1.3.0\n"}
        expect: warn
