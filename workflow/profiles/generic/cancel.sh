#!/bin/sh
exec "$(command -v bkill || command -v qdel)" "$@"
