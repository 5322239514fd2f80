# Who appears in a collection of newsreels? See what it would download, and how much, with
# --dry-run. Paths are relative to this file. Link forms and settings: docs/links.md.
inputs:
  # A collection on archive.org. Without a limit, every film in it is scanned.
  - source: https://archive.org/details/universal_newsreels
    limit: 20

  # A search. Only the first ten minutes of each film are scanned, but all of it is downloaded.
  - source: https://archive.org/search?query=collection:prelinger+AND+newsreel&sort=-downloads
    limit: 5
    end: 600

output: ../outputs/news-collection

downloads:
  keep: false # Delete each film once it has been scanned.
  ahead: 2

exports: [eaf]
