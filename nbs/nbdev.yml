project:
  output-dir: _docs

website:
  title: "fastermodels"
  site-url: "/"
  description: "Is the faster model still the same model, and what did it buy?"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
