# Runs this repository's action on the example feeds.
name: Action
on: [push, pull_request]
permissions:
  contents: read
jobs:
  examples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          live: examples/polls/1-first.xml
          path: examples/polls/2-typo-fixed.xml
