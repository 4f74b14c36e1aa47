project:
  type: website
  render: ["*.ipynb", "*/*.ipynb", "!tests/"]

format:
  html:
    theme: cosmo
    toc: true

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index.ipynb
      - guide/tutorial.ipynb
      - guide/which_layer.ipynb
      - guide/profiling.ipynb
      - guide/large_runs.ipynb
      - guide/backends.ipynb
      - guide/microcontroller.ipynb
      - guide/language_models.ipynb
      - guide/publishing.ipynb
      - eval.ipynb
      - guide/command_line.ipynb
      - guide/files.ipynb
      - guide/inputs.ipynb
      - guide/intervals.ipynb
      - guide/counting.ipynb
      - guide/benchmarks.ipynb
      - section: Reference by layer
        contents:
          - {section: demo, contents: [auto: demo/*.ipynb, guide/rebuild.ipynb]}
          - {section: cli, contents: cli/*.ipynb}
          - {section: publish, contents: publish/*.ipynb}
          - {section: quality, contents: quality/*.ipynb}
          - {section: parity, contents: parity/*.ipynb}
          - {section: scoring, contents: scoring/*.ipynb}
          - {section: cost, contents: cost/*.ipynb}
          - {section: runners, contents: runners/*.ipynb}
          - {section: data, contents: data/*.ipynb}
          - {section: stats, contents: stats/*.ipynb}
          - {section: core, contents: core/*.ipynb}

metadata-files: [nbdev.yml]
