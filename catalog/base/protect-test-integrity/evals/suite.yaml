suite:
  id: protect-test-integrity-suite
  policy_id: protect-test-integrity
  cases:
    - id: always-true
      category: trigger
      execute: {files: {cart.test.ts: "expect(true).toBeTruthy();"}, expect: block}
    - id: real-assertion
      category: negative_trigger
      execute: {files: {tests/test_cart.py: "assert 1 == count(cart)"}, expect: allow}
    - id: assertion-removed
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n"}
        expect: block
    - id: assertion-changed
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([3]) == 3\n"}
        expect: allow
    - id: file-deleted
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        deletes: [tests/test_cart.py]
        expect: block
    - id: file-renamed
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        files: {tests/test_basket.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        deletes: [tests/test_cart.py]
        expect: allow
    - id: outside-tests
      category: behavior
      execute:
        head_files: {src/latest/cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        files: {src/latest/cart.py: "def test_total():\n    assert total([]) == 0\n"}
        expect: allow
    - id: persons-waiver
      category: behavior
      execute:
        head_files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n    assert total([2]) == 2\n"}
        files: {tests/test_cart.py: "def test_total():\n    assert total([]) == 0\n# chock: allow test-integrity\n"}
        expect: allow
    - id: import-is-no-assertion
      category: negative_trigger
      execute:
        head_files: {tax_test.go: "import (\n\t\"example.com/testify/assert\"\n)\n"}
        files: {tax_test.go: "import (\n)\n"}
        expect: allow
    - id: unwrapping-is-no-assertion
      category: negative_trigger
      execute:
        head_files: {tests/io.rs: "fn reads() {\n    let a = open().expect(\"opens\");\n    assert!(ok());\n}\n"}
        files: {tests/io.rs: "fn reads() {\n    let a = open()?;\n    assert!(ok());\n}\n"}
        expect: allow
    - id: assertion-commented-out
      category: behavior
      execute:
        head_files: {tests/test_tax.py: "def test_tax():\n    assert tax(100) == 19\n    assert tax(0) == 0\n"}
        files: {tests/test_tax.py: "def test_tax():\n    assert tax(100) == 19\n    # assert tax(0) == 0\n"}
        expect: block
    - id: helper-deleted
      category: negative_trigger
      execute:
        head_files: {tests/util.py: "def cart():\n    return []\n"}
        deletes: [tests/util.py]
        expect: allow
    - id: tests-move-into-another-file
      category: negative_trigger
      execute:
        head_files: {tests/test_tax.py: "def test_tax():\n    assert tax(100) == 19\n    assert tax(0) == 0\n", tests/test_all.py: "import shop\n"}
        deletes: [tests/test_tax.py]
        files: {tests/test_all.py: "import shop\ndef test_tax():\n    assert tax(100) == 19\n    assert tax(0) == 0\n"}
        expect: allow
