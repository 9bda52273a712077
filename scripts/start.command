#!/bin/sh
# On a Mac, a double click runs a file that is named like this.
exec "$(dirname "$0")/start" "$@"
