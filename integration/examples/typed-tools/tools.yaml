# One tool of each kind. Run it with: weir-guard serve tools.yaml
version: 1
name: typed-tools
instructions: Search the handbook, keep notes, and work on files in the workspace.

roots:
  handbook: handbook
  workspace: {path: workspace, writable: true}

databases:
  notes:
    sqlite: notes.db
    schema: CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL, body TEXT NOT NULL)

sandboxes:
  default: {timeout: 20, memory: 512M}

tools:
  search_handbook:
    description: Find the lines of the handbook that hold some text.
    command: [grep, -rnF, "{ignore_case}", "--max-count={limit}", "--regexp={text}", --, "{path}"]
    root: handbook
    ok_statuses: [0, 1]  # grep exits 1 when nothing matches
    slots:
      text: {type: text, max_size: 1K, description: Taken literally}
      path: {type: path, default: ., description: A file or folder}
      limit: {type: integer, min: 1, max: 100, default: 20, description: The most lines from one file}
      ignore_case: {type: flag, option: -i}

  run_shell:
    description: Run a shell script in the workspace, with no network. The files that it writes are scanned and kept.
    code: bash
    root: workspace
    writes: true
    groups: [engineers]

  read_file:
    description: Read a text file of the workspace.
    file: read
    root: workspace

  write_file:
    description: Make or replace a text file in the workspace.
    file: write
    root: workspace

  list_files:
    description: List a folder of the workspace.
    file: list
    root: workspace

  add_note:
    description: Save a note, and return its id.
    database: notes
    query: INSERT INTO notes (title, body) VALUES (:title, :body) RETURNING id
    slots:
      title: {type: text, max_size: 200}
      body: text

  find_notes:
    description: List the notes whose title holds some text.
    database: notes
    query: SELECT id, title, body FROM notes WHERE instr(title, :text) ORDER BY {order} LIMIT 50
    slots:
      text: text
      order: {type: choice, choices: {newest: id DESC, oldest: id}, default: newest}

  ask_notes:
    description: Answer a question about the table notes (id, title, body) with a query of your own.
    database: notes
    select: [notes]

  render_report:
    description: Lay out a report as HTML.
    format: html
    template: "<h1>{{title}}</h1><ul>{{#points}}<li>{{point}}</li>{{/points}}</ul>"
    slots: {title: text, point: text}

  # Any web server at this address will do, such as: python3 -m http.server -b 127.0.0.1 -d handbook 8089
  fetch_page:
    description: Fetch a page from the team's wiki.
    fetch: http://127.0.0.1:8089/{page}
    slots: {page: path}

# Read only with --listen. See integration/pomerium.
http:
  pomerium:
    audience: tools.example.com
    keys: https://tools.example.com/.well-known/pomerium/jwks.json
