project:
  type: website
  render: ["*.ipynb", "*/*.ipynb", "*/*/*.ipynb", "!tests/"]

filters: [site.lua]

format:
  html:
    theme: [cosmo, site.scss]
    toc: true
    code-overflow: wrap
    html-math-method: mathml
    html-table-processing: none
    grid: {sidebar-width: 270px, body-width: 940px, margin-width: 200px}

website:
  page-navigation: true
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 2
    contents:
      - section: Start
        contents:
          - {href: index.ipynb, text: What it is}
          - guide/install.ipynb
          - guide/own_model.ipynb
          - guide/other_tools.ipynb
      - section: Tasks
        contents:
          - guide/tutorial.ipynb
          - guide/text.ipynb
          - guide/no_labels.ipynb
          - guide/embeddings.ipynb
          - guide/language_models.ipynb
          - guide/detection.ipynb
          - guide/segmentation.ipynb
          - guide/speech.ipynb
          - guide/own_metric.ipynb
      - section: How to
        contents:
          - guide/which_layer.ipynb
          - guide/repair.ipynb
          - guide/publishing.ipynb
          - guide/testing.ipynb
          - guide/profiling.ipynb
          - guide/runtimes.ipynb
          - guide/openvino.ipynb
          - guide/executorch.ipynb
          - guide/backends.ipynb
          - guide/microcontroller.ipynb
          - guide/allowlist.ipynb
          - guide/elsewhere.ipynb
          - guide/large_runs.ipynb
      - section: How it is defined
        contents:
          - guide/statistics.ipynb
          - guide/intervals.ipynb
          - guide/counting.ipynb
      - section: Reference
        contents:
          - guide/api.ipynb
          - eval.ipynb
          - guide/command_line.ipynb
          - guide/inputs.ipynb
          - guide/files.ipynb
          - guide/limits.ipynb
          - guide/benchmarks.ipynb
      - section: Source
        contents:
          - guide/how_it_is_built.ipynb
          - {section: comparing, contents: comparing/*.ipynb}
          - {section: results, contents: results/*.ipynb}
          - {section: layer_errors, contents: layer_errors/*.ipynb}
          - {section: repairing, contents: repairing/*.ipynb}
          - {section: cost, contents: cost/*.ipynb}
          - {section: parity, contents: parity/*.ipynb}
          - {section: prompt_suite, contents: prompt_suite/*.ipynb}
          - {section: publish, contents: publish/*.ipynb}
          - {section: stats, contents: stats/*.ipynb}
          - {section: scoring, contents: scoring/*.ipynb}
          - {section: tasks, contents: tasks/*.ipynb}
          - {section: runtimes, contents: runtimes/*.ipynb}
          - {section: runtimes.pytorch, contents: runtimes/pytorch/*.ipynb}
          - {section: runtimes.onnx, contents: runtimes/onnx/*.ipynb}
          - {section: runtimes.openvino, contents: runtimes/openvino/*.ipynb}
          - {section: runtimes.litert, contents: runtimes/litert/*.ipynb}
          - {section: runtimes.executorch, contents: runtimes/executorch/*.ipynb}
          - {section: runtimes.gguf, contents: runtimes/gguf/*.ipynb}
          - {section: runtimes.generation, contents: runtimes/generation/*.ipynb}
          - {section: data, contents: data/*.ipynb}
          - {section: graphs, contents: graphs/*.ipynb}
          - {section: core, contents: core/*.ipynb}
          - {section: cli, contents: cli/*.ipynb}
          - {section: demo, contents: [auto: demo/*.ipynb, guide/rebuild.ipynb]}

metadata-files: [nbdev.yml]
