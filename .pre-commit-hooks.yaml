# A finding can stem from a change in another package, so the hooks check the
# whole module rather than the staged files.
- id: retrylint
  name: retrylint
  description: Find the retry code that causes outages.
  language: golang
  entry: retrylint
  args: [./...]
  pass_filenames: false
  files: &inputs (\.go|(^|/)(go\.mod|\.retrylint\.yaml|\.retrylint-baseline\.json))$

- id: retrylint-fix
  name: retrylint -fix
  description: Fix the retry code that causes outages.
  language: golang
  entry: retrylint -fix
  args: [./...]
  pass_filenames: false
  files: *inputs
