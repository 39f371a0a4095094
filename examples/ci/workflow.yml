# Save as .github/workflows/dataset.yml. It takes batchlens from the tarball that `npm pack` makes.
name: dataset
on: pull_request
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install --global ./tools/batchlens-0.1.0.tgz
      - run: batchlens audit --export github=- --export "summary.md=$GITHUB_STEP_SUMMARY" --export junit.xml=junit.xml
