- id: weir
  name: weir check
  description: Finds model-written text that reaches a shell, SQL, a template, a path or an interpreter.
  entry: weir check
  language: system
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|ipp|tpp)$|(^|/)weir[^/]*\.(yaml|json)$
  # A flow crosses files, so the whole program is checked once.
  pass_filenames: false
  require_serial: true
