"""From a notebook to its page.

By default nbdev shows the signature of every definition, hides all source, and links any word in backticks that some module defines.
Here only the public surface gets entries and links, and the source can be unfolded where the prose speaks of it.
"""
import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastcore.nbio import mk_cell
from nbdev.process import Processor

import fastermodels
from manual.entries import entries
from manual.surface import entry_path, public_modules

# Code blocks, table rows, headings and links are matched first, and so passed over: in a table, `macs` is an attribute or a column.
_MENTION = re.compile(r'^```.*?^```|^[|#][^\n]*|\[[^]\n]*\]\([^)\n]*\)|`(\w+)`|`[^`\n]*`', re.MULTILINE | re.DOTALL)
_INTERNAL = '::: {{.internal}}\nThe code of `fastermodels.{}` is internal, and not among [the public names]({}guide/api.ipynb).\n:::'


def linked(text: str, root: str, unlinked: set[str]) -> str:
    "`text` with a link at the first mention of each `unlinked` name, which is taken out of that set. `root` leads to the site's top."
    def link(found: re.Match[str]) -> str:
        name = found[1]
        if name not in unlinked: return found[0]
        unlinked.remove(name)
        return f'[{found[0]}]({root}{entry_path(name)})'
    return _MENTION.sub(link, text)


def _exported(source: str, public: list[str]) -> Iterator[str]:
    "The entries of the `public` names that an exported cell defines, and its folded source. A cell of imports is left out."
    statements = ast.parse(source).body
    defined = [node.name for node in statements if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    yield from (entries(name) for name in defined if name in public)
    if any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in statements): return
    names = ', '.join(f'<code>{name}</code>' for name in defined)
    summary = f'Source of {names}' if names else 'Source'
    yield f'<details class="source"><summary>{summary}</summary>\n\n````python\n{source}\n````\n\n</details>'


def inline_html(output: dict[str, Any]) -> None:
    "Make an HTML `output` a raw block. Otherwise Quarto has the page fetch two scripts for Jupyter's widgets from another site."
    if html := output.get('data', {}).get('text/html'): output['data'] = {'text/markdown': f"```{{=html}}\n{''.join(html)}\n```"}


class Page(Processor):
    "Adds the entries, the source and the links."
    def begin(self) -> None:
        exports = (cell.directives_['default_exp'] for cell in self.nb.cells if 'default_exp' in cell.get('directives_', ()))
        self.module = next(exports, '')
        self.public = [name for name, module in public_modules().items() if module == self.module]
        path = Path(self.nb.path_).resolve()
        depth = [parent.name for parent in path.parents].index('nbs')
        self.root = '../' * depth
        self.unlinked = set() if path.stem == 'index' else set(fastermodels.__all__) - set(self.public)

    def cell(self, cell: Any) -> None:
        directives = cell.get('directives_', ())
        for output in cell.get('outputs', ()): inline_html(output)
        if cell.cell_type == 'markdown': cell.source = linked(cell.source, self.root, self.unlinked)
        elif 'default_exp' in directives: cell.source = None
        elif 'export' in directives: self.nb.cells[cell.idx_] = mk_cell('\n\n'.join(_exported(cell.source, self.public)), 'markdown')

    def end(self) -> None:
        "A module with no public name says so at its top, and follows the others in the sidebar."
        if not self.module: return
        front = self.nb.cells[0]
        front.source = front.source.replace('---\n', f'---\norder: {1 if self.public else 2}\n', 1)
        if not self.public: self.nb.cells.insert(1, mk_cell(_INTERNAL.format(self.module, self.root), 'markdown'))
