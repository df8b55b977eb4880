      - id: cache
        uses: actions/cache/restore@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
        with:
          path: ${{ runner.temp }}/chock/bin
          key: chock-${{ runner.os }}-${{ runner.arch }}-@KEY@
      - id: install
        name: Install chock
        env:
          CHOCK_SOURCE: @SOURCE@
          GH_TOKEN: ${{ github.token }}
        # It builds outside the checkout, so that the pull request cannot configure the build. A cached binary counts
        # only when the pull request has saved no cache of that name itself.
        run: |
          : "${CHOCK_SOURCE:?set the repository variable CHOCK_SOURCE to a git URL of chock, with @REVISION}"
          cd "${RUNNER_TEMP:?}"
          if [ -x chock/bin/chock ] && [ "$GITHUB_EVENT_NAME" != push ]; then
            own=$(gh api "repos/$GITHUB_REPOSITORY/actions/caches?key=chock-&ref=$GITHUB_REF" --jq .total_count) || own=unknown
            [ "$own" = 0 ] || rm -r chock
          fi
          location=${CHOCK_SOURCE#*://*/}
          case $location in
            *@*) set -- --git "${CHOCK_SOURCE%@*}" --rev "${CHOCK_SOURCE##*@}" ;;
            *) set -- --git "$CHOCK_SOURCE" ;;
          esac
          [ -x chock/bin/chock ] || env -u GH_TOKEN cargo install --locked --root chock "$@" chock
          echo "$RUNNER_TEMP/chock/bin" >>"$GITHUB_PATH"
      - if: github.event_name == 'push' && steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
        with:
          path: ${{ runner.temp }}/chock/bin
          key: ${{ steps.cache.outputs.cache-primary-key }}
