      - id: install
        name: Install chock
        env:
          QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        # The base's pin counts, so that a pull request cannot choose its judge. Only the first pin is its own.
        run: |
          base=$(git rev-parse --verify "${QUEUE_BASE:-origin/$GITHUB_BASE_REF}")
          if ! git show "$base:.chock/bin/install.sh" >"$RUNNER_TEMP/install.sh" 2>/dev/null; then
            echo "::warning::The base pins no release of chock, so this pull request's pin is used. Review it."
            cp .chock/bin/install.sh "$RUNNER_TEMP/install.sh"
          fi
          sh "$RUNNER_TEMP/install.sh" --print >>"$GITHUB_PATH"
