name: Check feeds with Idem
description: Validates a site's feeds, and fails if deploying them would harm their subscribers.
inputs:
  path:
    description: The built site's folder, or one feed.
    required: true
  live:
    description: The address of the live site or feed, or the last build. Without it, nothing is compared.
    default: ""
  ledger:
    description: The ledger of idem publish, which names the feeds to look for on the live site.
    default: ""
  allow:
    description: Rules of idem diff that do not fail the job, with commas between them.
    default: ""
  profile:
    description: With podcast, also checks what the podcast directories require.
    default: ""
  online:
    description: With true, also asks the servers of a podcast's enclosures and artwork.
    default: "false"
  strict:
    description: With true, fails on warnings too.
    default: "false"
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build Idem
      shell: bash
      working-directory: ${{ github.action_path }}
      run: CGO_ENABLED=0 GOWORK=off go build -o "$RUNNER_TEMP/idem/" ./cmd/idem
    - name: Check and compare the feeds
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_LIVE: ${{ inputs.live }}
        INPUT_LEDGER: ${{ inputs.ledger }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_STRICT: ${{ inputs.strict }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/run.sh" "$RUNNER_TEMP/idem/idem"
