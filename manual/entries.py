"""A public name as Markdown: its signature, its docstring, and a row for each parameter.

The comment beside a parameter is its documentation, and one without a comment stops the build. The fields of a dataclass are described
in a table on its page instead.
"""
import inspect
import re
from dataclasses import is_dataclass
from typing import Any

from fastcore.docments import docments

from manual.surface import callables, entry_path, parameters, public_modules, public_object, signature


def _with_code(comment: str) -> str:
    "A quoted word is a value to pass, whose quotes must not be curled."
    return re.sub(r"`[^`]*`|(?<!\w)('\w+')(?!\w)", lambda found: f'`{found[1]}`' if found[1] else found[0], comment)


def _returned_type(function: Any) -> str:
    "The type that `function` returns, as a link if it has an entry."
    kind = inspect.signature(function).return_annotation
    if inspect.isclass(function) or kind in (None, Any): return ''
    name = re.sub(r"[\w.]+\.|'", '', inspect.formatannotation(kind))
    return f'[`{name}`](/{entry_path(name)})' if name in public_modules() else f'`{name}`'


def parameter_table(name: str, function: Any) -> str:
    "A row for each parameter of `function`, and one for what it returns."
    found = parameters(function)
    if is_dataclass(function) or not found: return ''
    comments = docments(function, args_kwargs=True)
    if bare := [one.name for one in found if not comments.get(one.name)]:
        raise ValueError(f'The parameters {bare} of {name} are not documented. Put a comment beside each.')
    rows = [f"| `{str(one).partition('=')[0]}` | {_with_code(comments[one.name])} |" for one in found]
    returned = ': '.join(filter(None, [_returned_type(function), comments.get('return')]))
    if returned: rows.append(f'| *returns* | {returned} |')
    return '\n'.join(['| parameter | meaning |', '|---|---|', *rows])


def _entry(name: str, function: Any, is_called: bool) -> str:
    "Its own name is its anchor, so a link to it outlasts any change of heading."
    level = '####' if '.' in name else '###'
    heading = f'{level} `{name}` {{#{name} .entry}}'
    blocks = [heading, inspect.getdoc(function)]
    if is_called:
        blocks.insert(1, f'```python\n{signature(name, function)}\n```')
        blocks.append(parameter_table(name, function))
    return '\n\n'.join(filter(None, blocks))


def entries(name: str) -> str:
    "The entry of the public `name`, and those of its methods."
    called = dict(callables(name))
    shown = {name: public_object(name)} | called
    return '\n\n'.join(_entry(one, found, one in called) for one, found in shown.items())
