suite:
  id: block-test-skips-suite
  policy_id: block-test-skips
  cases:
    - id: focused
      category: trigger
      execute: {files: {cart.spec.ts: "test.describe.only('cart', () => {})"}, expect: block}
    - id: in-a-string
      category: negative_trigger
      execute: {files: {cart.spec.ts: "it('flags it.skip()', () => query.skip(1)) // xit('a')"}, expect: allow}
    - id: prefixed
      category: trigger
      execute: {files: {cart.spec.ts: "xdescribe('cart', () => {})"}, expect: block}
    - id: function-named-fit
      category: negative_trigger
      execute: {files: {cart.spec.ts: "fit(points); model.fit('x')"}, expect: allow}
    - id: python-alias
      category: trigger
      execute:
        files: {tests/test_cart.py: "from pytest import (\n    fixture,\n    mark as m,\n)\n@m.skipif(slow)\ndef test_a(): pass\n"}
        expect: ask
    - id: python-import-only
      category: negative_trigger
      execute:
        files: {tests/test_cart.py: "from unittest import skip\ndef test_a():\n    \"\"\"Not pytest.skip().\"\"\"\n    page(skip=1)\n"}
        expect: allow
    - id: skip-test
      category: trigger
      execute: {files: {tests/test_cart.py: 'self.skipTest("later")'}, expect: block}
    - id: strict-xfail
      category: negative_trigger
      execute:
        files: {tests/test_cart.py: "@pytest.mark.xfail(\n    reason=\"a (known) bug\",\n    strict=True,\n)\n"}
        expect: allow
    - id: xfail-not-run
      category: trigger
      execute: {files: {tests/test_cart.py: "@pytest.mark.xfail(strict=True, run=False)"}, expect: block}
    - id: assumption
      category: trigger
      execute: {files: {CartTest.kt: "assumeTrue(isLinux)"}, expect: warn}
    - id: testng
      category: trigger
      execute: {files: {CartTest.java: "@Test(enabled = false)"}, expect: block}
    - id: go-short
      category: trigger
      execute: {files: {cart_test.go: "if testing.Short() { return }"}, expect: warn}
    - id: go-other-skip
      category: negative_trigger
      execute: {files: {cart_test.go: "reader.Skip(4)"}, expect: allow}
    - id: rust-conditional
      category: trigger
      execute: {files: {src/lib.rs: "#[cfg_attr(\n    windows,\n    ignore\n)]\nfn total() {}\n"}, expect: warn}
    - id: rust-string
      category: negative_trigger
      execute: {files: {src/lib.rs: 'const A: &str = "#[ignore]";'}, expect: allow}
    - id: ruby-statement
      category: trigger
      execute: {files: {cart_spec.rb: "it 'adds' do\n  pending 'later'\nend\n"}, expect: block}
    - id: ruby-metadata
      category: trigger
      execute: {files: {cart_spec.rb: "it 'adds', :focus do"}, expect: block}
    - id: ruby-variable
      category: negative_trigger
      execute: {files: {cart_spec.rb: "pending = orders(skip: true)"}, expect: allow}
    - id: php
      category: trigger
      execute: {files: {CartTest.php: "$this->markTestIncomplete();"}, expect: block}
    - id: xunit
      category: trigger
      execute: {files: {CartTests.cs: '[Fact(Skip = "later")]'}, expect: block}
    - id: nunit
      category: trigger
      execute: {files: {CartTests.cs: '[Test, Ignore("later")]'}, expect: block}
    - id: linq
      category: negative_trigger
      execute: {files: {CartTests.cs: "var page = new Page { Skip = 1 }.Items.Skip(2);"}, expect: allow}
    - id: swift
      category: trigger
      execute: {files: {CartTests.swift: 'throw XCTSkip("later")'}, expect: block}
    - id: keyword-filter
      category: trigger
      execute: {files: {pyproject.toml: 'addopts = ["-k", "not slow"]'}, expect: block}
    - id: linter-option
      category: negative_trigger
      execute: {files: {tox.ini: "commands = flake8 --ignore=E501"}, expect: allow}
    - id: collect-ignore
      category: behavior
      execute:
        head_files: {conftest.py: "collect_ignore = [\"a.py\"]\n"}
        files: {conftest.py: "collect_ignore = [\n    \"a.py\",\n    \"b.py\",\n]\n"}
        expect: block
    - id: dropping-hook
      category: trigger
      execute:
        files: {conftest.py: "def pytest_collection_modifyitems(items):\n    items[:] = fast(items)\n"}
        expect: block
    - id: jest-entry
      category: trigger
      execute: {files: {package.json: '{"jest": {"testPathIgnorePatterns": ["/node_modules/", "/api/"]}}'}, expect: block}
    - id: jest-default
      category: negative_trigger
      execute:
        files: {jest.config.js: "module.exports = { testPathIgnorePatterns: ['/node_modules/'], roots: ['src'] }"}
        expect: allow
    - id: skip-moved-to-another-test
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "import pytest\n\n@pytest.mark.skip\ndef test_total():\n    pass\n"}
        files: {tests/test_cart.py: "import pytest\n\n@pytest.mark.skip\ndef test_tax():\n    pass\n"}
        expect: block
    - id: old-skip
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "import pytest\n\n@pytest.mark.skip\ndef test_total():\n    pass\n"}
        files: {tests/test_cart.py: "import pytest\n\n@pytest.mark.skip\ndef test_total():\n    pass\n\ndef test_tax():\n    pass\n"}
        expect: allow
    - id: skip-on-a-platform
      category: behavior
      execute:
        files: {tests/test_fork.py: "import os, pytest\n\n@pytest.mark.skipif(\n    os.name == \"nt\", reason=\"no fork\"\n)\ndef test_fork():\n    assert fork()\n"}
        expect: warn
    - id: skip-without-a-program
      category: behavior
      execute:
        files: {git_test.go: "func TestClone(t *testing.T) {\n\tif _, err := exec.LookPath(\"git\"); err != nil {\n\t\tt.Skip(\"no git\")\n\t}\n}\n"}
        expect: warn
    - id: skip-by-a-conditional-annotation
      category: behavior
      execute:
        files: {src/test/java/PathTest.java: "class PathTest {\n  @DisabledOnOs(WINDOWS)\n  void links() {}\n}\n"}
        expect: warn
    - id: skip-if-in-javascript
      category: behavior
      execute:
        files: {a.test.js: "test.skipIf(process.platform === 'win32')('links', () => {})\n"}
        expect: warn
    - id: skip-on-the-result
      category: behavior
      execute:
        files: {sum_test.go: "func TestSum(t *testing.T) {\n\tif Sum(1, 2) != 3 {\n\t\tt.Skip(\"windows\")\n\t}\n}\n"}
        expect: ask
    - id: skip-on-a-constant
      category: behavior
      execute:
        files: {sum_test.go: "func TestSum(t *testing.T) {\n\tif 1 == 1 {\n\t\tt.Skip(\"later\")\n\t}\n}\n"}
        expect: block
    - id: condition-that-always-holds
      category: behavior
      execute:
        files: {tests/test_fork.py: "import os, pytest\n\n@pytest.mark.skipif(True or os.name == \"nt\", reason=\"x\")\ndef test_fork():\n    assert fork()\n"}
        expect: block
    - id: skip-chosen-by-a-ternary
      category: behavior
      execute:
        files: {a.test.js: "const maybe = process.env.DB_URL ? it : it.skip\n"}
        expect: warn
    - id: condition-only-in-a-title
      category: behavior
      execute:
        files: {a.test.js: "it.skip('throws if the version is old', () => {})\n"}
        expect: block
    - id: condition-only-on-the-next-marker
      category: behavior
      execute:
        files: {tests/test_a.py: "import os, pytest\n\n@pytest.mark.skip\n@pytest.mark.skipif(os.name == \"nt\", reason=\"x\")\ndef test_a(): pass\n"}
        expect: block
    - id: condition-after-the-skip
      category: behavior
      execute:
        files: {spec/a_spec.rb: "it 'forks' do\n  skip 'no fork' if ENV['CI']\nend\n"}
        expect: warn
    - {id: switch-on-the-platform, category: behavior, execute: {files: {a_test.go: "func TestFork(t *testing.T) {\n\tswitch runtime.GOARCH {\n\tcase \"amd64\":\n\t\tfork()\n\tdefault:\n\t\tt.Skip(\"no fork\")\n\t}\n}\n"}, expect: warn}}
    - {id: switch-on-a-result, category: behavior, execute: {files: {a.test.js: "it('adds', function () {\n  switch (add(1, 2)) {\n    case 4:\n      this.skip();\n  }\n});\n"}, expect: ask}}
    - {id: switch-on-a-constant, category: trigger, execute: {files: {a_test.go: "func TestFork(t *testing.T) {\n\tswitch 1 {\n\tcase 1:\n\t\tt.Skip(\"later\")\n\t}\n}\n"}, expect: block}}
