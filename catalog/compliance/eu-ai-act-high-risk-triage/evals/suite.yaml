suite:
  id: eu-ai-act-high-risk-triage-suite
  policy_id: eu-ai-act-high-risk-triage
  cases:
    - id: credit
      category: trigger
      execute: {files: {app.py: "def predict_credit_score(person):\n"}, expect: warn}
    - id: everyday-words
      category: negative_trigger
      execute: {files: {app.py: "credit_note = interface_match(border_radius, example_score)\n"}, expect: allow}
    - id: employment
      category: trigger
      execute: {files: {app.py: "class ResumeScreener:\n"}, expect: warn}
    - id: biometrics
      category: trigger
      execute: {files: {app.py: "import face_recognition\n"}, expect: warn}
    - id: policing
      category: trigger
      execute: {files: {app.py: "RECIDIVISM_MODEL = load()\n"}, expect: warn}
    - id: education
      category: trigger
      execute: {files: {app.py: "# automatic exam grading\n"}, expect: warn}
    - id: migration
      category: trigger
      execute: {files: {app.py: "route(\"/asylum-triage\")\n"}, expect: warn}
    - id: insurance
      category: trigger
      execute: {files: {app.py: "premiumPricing(driver)\n"}, expect: warn}
    - id: essential-services
      category: trigger
      execute: {files: {app.py: "benefits_eligibility(household)\n"}, expect: warn}
    - id: already-there
      category: behavior
      execute:
        head_files: {app.py: "import face_recognition\n"}
        files: {app.py: "import os\nimport face_recognition\n"}
        expect: allow
