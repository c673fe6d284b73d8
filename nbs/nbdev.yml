project:
  output-dir: _docs

website:
  title: "paraphrasing"
  site-url: "/"
  description: "Generate, mine and evaluate paraphrases"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
