# `golangci-lint custom`, run here, builds ./custom-gcl: golangci-lint with the
# retrylint plugin. To build it elsewhere, copy this file and point `path` at
# a clone of retrylint.
version: v2.15.0
name: custom-gcl
plugins:
  - module: github.com/retrylint/retrylint
    import: github.com/retrylint/retrylint/plugin
    path: .
