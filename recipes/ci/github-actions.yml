# Copy this to .github/workflows/ in the repository that keeps recipe folders under analyses/.
# The runner is on the spool's host, as the spool's owner. A pull request's SQL then reads the database and
# its preview shows real values, so use this only in a private repository.
name: analyses
on:
  pull_request:
    paths: ["analyses/**"]
  push:
    branches: [main]
    paths: ["analyses/**"]
permissions:
  contents: read
concurrency: analyses-${{ github.ref }}
env:
  ASSAY_SPOOL: /var/lib/assay/spool
jobs:
  apply:
    runs-on: [self-hosted, assay]
    steps:
      - uses: actions/checkout@v4
      - name: Show how each report would change
        if: github.event_name == 'pull_request'
        shell: bash
        run: assay apply analyses --dry-run | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Save what changed
        if: github.event_name == 'push'
        shell: bash
        run: assay apply analyses --author "$GITHUB_ACTOR" --reason "commit $GITHUB_SHA"
