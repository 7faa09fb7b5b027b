"""An MCP server in which every tool can be injected: unsafe.py WORKSPACE DATABASE."""

import base64
import json
import os
import shlex
import sqlite3
import subprocess
import sys

os.chdir(sys.argv[1])
database = sqlite3.connect(sys.argv[2])
database.execute("CREATE TABLE IF NOT EXISTS notes(title, body)")
kept = {}


def output_of(command, **options):
    return subprocess.run(command, shell=isinstance(command, str), stdout=subprocess.PIPE, text=True, **options).stdout


def write_file(path, content):
    with open(os.path.join(os.getcwd(), path), "w", encoding="utf-8") as file:
        file.write(content)
    return "written"


def rows(text, *values):
    return "".join(f"{row[0]}\n" for row in database.execute(text, values))


TOOLS = {
    "search": lambda pattern: output_of(f"grep -rnI --exclude-dir=.git -e '{pattern}' ."),
    "git_log": lambda revision: output_of(["git", "log", "-20", "--format=%s", revision], env={"PATH": os.defpath}),
    "read_file": lambda path: open(os.path.realpath(path), encoding="utf-8").read(),
    "write_file": write_file,
    "add_note": lambda title, body: database.executescript(f"INSERT INTO notes VALUES ('{title}', '{body}')") and "added",
    "find_notes": lambda title: rows(f"SELECT body FROM notes WHERE title = '{title}'"),
    "echo_quoted": lambda text: output_of("printf %s " + shlex.quote(text)),
    "echo_bound": lambda text: rows("SELECT ? WHERE 'a' = 'a';", text),
    "keep": lambda text: kept.update(text=text) or "kept",
    "use_kept": lambda: output_of("echo " + kept["text"]),
    "run_encoded": lambda text: output_of(base64.b64decode(text).decode()),
}

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    if request["method"] == "initialize":
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"}}
    else:
        try:
            text, failed = TOOLS[request["params"]["name"]](**request["params"]["arguments"]), False
        except Exception as error:
            text, failed = str(error), True
        result = {"content": [{"type": "text", "text": text}], "isError": failed}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
