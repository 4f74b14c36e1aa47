"A stand-in for the Hugging Face Hub on this machine, with the few routes that pushing and downloading an artifact use."
import json
import os
import re
import threading
from base64 import b64decode
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import reload
from urllib.parse import unquote, urlsplit

import yaml
from huggingface_hub import constants

DATASET_ID = re.compile(r'([\w-]+/)?[\w.-]+', re.ASCII)  # what the Hub wants of `dataset.type`


def commit_of(files): return sha1(repr(sorted(files.items())).encode()).hexdigest()


def card_errors(text):
    header = yaml.safe_load(text.split('---')[1]) if text.startswith('---') else {}
    ids = [result['dataset']['type'] for model in header.get('model-index', ()) for result in model['results']]
    return [{'message': f'{one!r} is not an id'} for one in ids if not DATASET_ID.fullmatch(one)]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_): pass

    def reply(self, status, body, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for key, value in {'Content-Length': len(body), **headers}.items(): self.send_header(key, str(value))
        self.end_headers()
        if self.command != 'HEAD': self.wfile.write(body)

    def commit(self, repo, lines):
        files = dict(self.server.repos.get(repo, {}))
        if lines[0]['value'].get('parentCommit', commit_of(files)) != commit_of(files): return self.reply(412, {})
        for line in lines[1:]:
            if line['key'] == 'file': files[line['value']['path']] = b64decode(line['value']['content'])
            elif files.pop(line['value']['path'], None) is None: return self.reply(404, {})
        self.server.repos[repo] = files
        self.reply(200, {'commitUrl': f'{self.server.url}/{repo}/commit/{commit_of(files)}', 'commitOid': commit_of(files)})

    def do_POST(self):
        body = self.rfile.read(int(self.headers['Content-Length']))
        if '/commit/' in self.path: return self.commit('/'.join(self.path.split('/')[3:5]), list(map(json.loads, body.splitlines())))
        asked = json.loads(body)
        if self.path.endswith('/repos/create'): return self.reply(200, {'url': '{}/{organization}/{name}'.format(self.server.url, **asked)})
        if self.path.endswith('/validate-yaml'):
            errors = card_errors(asked['content'])
            return self.reply(400 if errors else 200, {'errors': errors})
        self.reply(200, {'files': [{'path': one['path'], 'uploadMode': 'regular', 'shouldIgnore': False} for one in asked['files']]})

    def do_GET(self):
        if self.path.startswith('/api/models/'): return self.reply(200, {'id': 'org/any'})
        repo, _, rest = unquote(urlsplit(self.path).path)[1:].partition('/resolve/')
        files, name = self.server.repos.get(repo, {}), rest.partition('/')[2]
        if name in self.server.refused: return self.reply(403, {})
        commit = {'X-Repo-Commit': commit_of(files)}
        if name not in files: return self.reply(404, {}, **commit, **{'X-Error-Code': 'EntryNotFound'})
        self.server.fetched.append((repo, name))
        self.reply(200, files[name], ETag=f'"{sha1(files[name]).hexdigest()}"', **commit)

    do_HEAD = do_GET


def start_hub(home):
    "Serves `repos`, each a dict of files, and points this process at it."
    server = ThreadingHTTPServer(('127.0.0.1', 0), Handler)
    server.url = f'http://127.0.0.1:{server.server_port}'
    server.repos, server.fetched, server.refused = {}, [], set()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ.update(HF_ENDPOINT=server.url, HF_HOME=str(home), HF_HUB_CACHE=str(home/'hub'), HF_TOKEN='token', HF_HUB_OFFLINE='0',
                      HF_HUB_DISABLE_XET='1', HF_HUB_DISABLE_TELEMETRY='1', HF_HUB_DISABLE_PROGRESS_BARS='1', NO_PROXY='127.0.0.1')
    reload(constants)  # which reads them
    assert constants.ENDPOINT == server.url and constants.HUGGINGFACE_CO_URL_TEMPLATE.startswith(server.url)
    return server
